"""Where did the rest of the jobs' time go?"""

from fleetgauge.analytics import Ledger
from fleetgauge.analytics.review import Review
from fleetgauge.app.document import cells
from fleetgauge.app.document.blocks import Block, Paragraph, Section, Table
from fleetgauge.app.document.cells import Cell
from fleetgauge.app.wording import goodput as goodput_wording

_TITLE = "Goodput"


def section(review: Review) -> Section:
    this, last = review.this_week.goodput, review.last_week.goodput
    if this is None:
        needs = (
            "No job ran on record this week. Ingest job records that hold GPUs to estimate "
            "goodput, and training logs to measure it."
        )
        return Section(_TITLE, [Paragraph(needs)])
    rows: list[list[Cell]] = []
    for bucket in sorted(this.shares, key=lambda name: -this.shares[name]):
        share, before = this.shares[bucket], last.shares[bucket] if last else None
        if share or before:
            rows.append(
                [
                    bucket.replace("_", " ").capitalize(),
                    goodput_wording.BUCKETS[bucket],
                    cells.whole(this.gpu_hours[bucket]),
                    cells.percent(share),
                    *(
                        []
                        if before is None
                        else [cells.percent(before), cells.points(share - before)]
                    ),
                ]
            )
    header = ("Time", "Meaning", "GPU-hours", "Share", *(("Last week", "Change") if last else ()))
    total: list[Cell] = ["All", "", cells.whole(this.total_gpu_hours), cells.percent(1)]
    note = f"{goodput_wording.extent(this)}: goodput is {goodput_wording.summary(this)}."
    if this.method != "measured":
        note += f" {goodput_wording.assumptions(review.thresholds, review.ledger)}"
    for each in review.ledger.outside:
        note += f" Outside goodput: {goodput_wording.outside(each)}."
    table = Table("", header, rows, [*total, *(("", "") if last else ())])
    return Section(_TITLE, [table, Paragraph(note, "note"), *_worst(review.ledger)])


def _worst(ledger: Ledger) -> list[Block]:
    runs: list[dict[str, Cell]] = [
        {
            "Run": run.run_id,
            "Name": run.job_name or "",
            "Team": run.team or "",
            "GPU-hours lost": cells.whole(run.gpu_hours_lost),
            "Share": cells.percent(run.lost_share, 1),
            "Most to": run.largest_bucket.replace("_", " "),
            "Method": run.method,
        }
        for run in ledger.costliest_runs[: goodput_wording.MOST_SHOWN]
    ]
    idle: list[dict[str, Cell]] = [
        {
            "Job": job.name or "",
            "Name": job.job_name or "",
            "User": job.user_name or "",
            "Idle GPU-hours": cells.whole(job.idle_gpu_hours),
        }
        for job in ledger.idle_by_job[: goodput_wording.MOST_SHOWN]
    ]
    titled = {"Runs that lost the most": runs, "Idlest jobs": idle}
    return [Table.of(title, rows) for title, rows in titled.items() if rows]
