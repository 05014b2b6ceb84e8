"""Where did the GPU-hours go?"""

from collections.abc import Sequence
from dataclasses import replace

from fleetgauge.analytics import Goodput, Ledger, Loss
from fleetgauge.analytics.training.ledger import share_of
from fleetgauge.analytics.training.waste import Idle
from fleetgauge.app import wording
from fleetgauge.app.document import cells
from fleetgauge.app.document.blocks import (
    Block,
    Caveat,
    Chart,
    Fact,
    Facts,
    Paragraph,
    Rows,
    SideBySide,
    Table,
    Verdict,
)
from fleetgauge.app.document.cells import Cell
from fleetgauge.app.topics.goodput import charts, sentences
from fleetgauge.app.topics.goodput.sentences import amount
from fleetgauge.app.topics.reliability.charts import bars_chart
from fleetgauge.warehouse.workspace.settings import Metrics

_MOST_ROWS = 5
_CAUSES = {
    "unconfirmed": "failed, and not known to be kept",
    "during_steps": "while the job's other GPUs trained",
}


def blocks(ledger: Ledger, settings: Metrics, last_week: Goodput | None = None) -> list[Block]:
    """The answer, and each bucket's part of the time."""
    caveats = [*map(Caveat.of, ledger.notes)]
    outside = [Fact("Outside goodput", sentences.outside(each)) for each in ledger.outside]
    if (total := ledger.total) is None:
        return [*caveats, Facts(outside)]
    facts = {
        "Run": ledger.run_id,
        "Observed": sentences.extent(total),
        "GPU-hours": amount(total.total_gpu_hours).text,
        "Target": sentences.verdict(total),
    }
    note = "" if total.method == "measured" else sentences.assumptions(settings, ledger)
    lost = {
        b: cells.percent(share)
        for b, share in sorted(total.shares.items(), key=lambda item: -item[1])
        if share and b != "productive"
    }
    chart = Chart(
        "Where the rest went", lambda: bars_chart(lost, "Share of all GPU-hours", of_classes=False)
    )
    return [
        Verdict(sentences.answer(total)),
        *caveats,
        Facts([*Facts.of(facts).facts, *outside]),
        SideBySide([[_buckets(total, last_week)], [chart] if lost else []], [3, 2]),
        _causes(ledger, total),
        Paragraph(note, "note"),
    ]


def loss_blocks(ledger: Ledger) -> list[Block]:
    """What interruptions cost. A click gives a class as `name`."""
    if not ledger.lost_by_class:
        return []
    bars = {loss.name: amount(loss.gpu_hours_lost) for loss in ledger.lost_by_class}
    note = "Click a class for all its interruptions."
    chart = Chart("", lambda: bars_chart(bars, "GPU-hours lost"), note=note, pick={})
    by_class = _losses("What interruptions cost", "Class", ledger.lost_by_class)
    by_owner = _losses("By owner", "Owner", ledger.lost_by_owner)
    return [SideBySide([[by_class, by_owner], [chart]])]


def trend(grain: str, periods: Sequence[Goodput]) -> Chart:
    note = (
        "The band is the range that the records allow. The target is that of the runs that have "
        "one, weighted by their GPU-hours."
    )
    return Chart(f"Goodput by {grain}", lambda: charts.goodput_chart(periods), note=note)


def groups_table(dimension: str, groups: Sequence[Goodput], *, is_wide: bool = False) -> Table:
    """A terminal has no room for the estimate within each range."""
    rows: Rows = (
        {
            dimension.capitalize(): wording.group(group.name),
            "Runs": cells.whole(group.runs),
            "GPU-hours": amount(group.total_gpu_hours),
            "Goodput": sentences.span(group.goodput_low, group.goodput_high),
            "Estimate": cells.percent(group.goodput) if is_wide else "",
            "Measured": cells.percent(group.measured_share, 0),
            "Target": sentences.verdict(group),
        }
        for group in groups
    )
    return Table.of("", rows, name=f"goodput by {dimension}")


def waste_tables(ledger: Ledger) -> list[Block]:
    """Who lost the most, and who held GPUs without using them."""
    runs: list[dict[str, Cell]] = [
        {
            "Run": run.run_id,
            "Name": run.job_name or "",
            "User": run.user_name or "",
            "Team": run.team or "",
            "GPU-hours lost": amount(run.gpu_hours_lost),
            "Share": cells.percent(run.lost_share, 1),
            "Most to": f"{run.largest_bucket} ({amount(run.largest_gpu_hours).text})",
            "Method": run.method,
        }
        for run in ledger.costliest_runs[:_MOST_ROWS]
        if ledger.total and ledger.total.runs > 1
    ]
    holders = {"job": ledger.idle_by_job, "user": ledger.idle_by_user, "team": ledger.idle_by_team}
    return [
        Table.of("Costliest runs", runs),
        *(
            Table.of(f"Idlest {kind}s", (_idle_row(kind, each) for each in worst[:_MOST_ROWS]))
            for kind, worst in holders.items()
            if any(each.name for each in worst)
        ),
    ]


def _buckets(total: Goodput, last: Goodput | None) -> Table:
    rows = []
    for bucket, meaning in sentences.BUCKETS.items():
        share, before = total.shares[bucket], last.shares[bucket] if last else None
        row = {
            "Bucket": bucket,
            **_time(total, total.gpu_hours[bucket], total.hours[bucket], share),
        }
        if before is not None:
            row |= {"Last week": cells.percent(before), "Change": cells.points(share - before)}
        if share or before:
            rows.append(row | {"Meaning": meaning})
    table = Table.of("", rows, name="goodput buckets")
    whole = {"Bucket": "all", **_time(total, total.total_gpu_hours, sum(total.hours.values()), 1)}
    return replace(table, total=[whole.get(name, "") for name in table.header])


def _causes(ledger: Ledger, total: Goodput) -> Table:
    rows = (
        {
            "Bucket": each.bucket,
            "Of which": each.cause,
            **_time(total, each.gpu_hours, each.hours, share),
            "Meaning": _CAUSES.get(each.cause, ""),
        }
        for each in ledger.causes
        if (share := share_of(each, total))
    )
    return Table.of("", rows, name="goodput causes")


def _time(total: Goodput, gpu_hours: float | None, hours: float, share: float) -> dict[str, Cell]:
    """Plain hours stand in where the runs' GPUs are not known."""
    time = (
        {"Hours": amount(hours)}
        if total.total_gpu_hours is None
        else {"GPU-hours": amount(gpu_hours)}
    )
    return {**time, "Share": cells.percent(share)}


def _losses(title: str, heading: str, losses: Sequence[Loss]) -> Table:
    rows: Rows = (
        {
            heading: loss.name,
            "Interruptions": cells.whole(loss.interruptions),
            "GPU-hours lost": amount(loss.gpu_hours_lost),
            "Cost": cells.optional(amount, loss.cost),
        }
        for loss in losses
    )
    return Table.of(title, rows, name=f"losses by {heading}")


def _idle_row(kind: str, idle: Idle) -> dict[str, Cell]:
    row: dict[str, Cell] = {kind.capitalize(): wording.group(idle.name)}
    if kind == "job":
        row |= {"Name": idle.job_name or "", "User": idle.user_name or ""}
    else:
        row["Jobs"] = cells.whole(idle.jobs)
    row["Idle GPU-hours"] = amount(idle.idle_gpu_hours)
    return row if idle.cost is None else row | {"Cost": amount(idle.cost)}
