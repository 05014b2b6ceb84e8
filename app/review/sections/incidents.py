"""Which incidents cost most?"""

from fleetgauge.analytics.review import Review
from fleetgauge.analytics.review.costs import Incident
from fleetgauge.app import wording
from fleetgauge.app.document import cells
from fleetgauge.app.document.blocks import Block, Paragraph, Section, Table
from fleetgauge.app.document.cells import Cell, Word
from fleetgauge.app.review.sections import NEEDS_RECORDS, on_basis

_TITLE = "Costliest incidents"
_LONGEST_TEXT = 240


def section(review: Review) -> Section:
    if not review.this_week.by_basis:
        return Section(_TITLE, [NEEDS_RECORDS])
    if not review.incidents:
        return Section(_TITLE, [Paragraph("There was no incident this week.")])
    blocks: list[Block] = []
    for basis, week in review.this_week.by_basis.items():
        own = [incident for incident in review.incidents if incident.basis == basis]
        if not (shown := own[: review.settings.most_rows]):
            continue
        title = wording.counted(len(own), "incident")
        title = f"{len(shown):,} of {title}" if len(shown) < len(own) else title
        if week.gpu_hours_lost and len(shown) < len(own):
            share = sum(incident.gpu_hours_lost or 0 for incident in shown) / week.gpu_hours_lost
            title += f", with {share:.1%} of the GPU-hours lost"
        rows = [_row(review, incident) for incident in shown]
        blocks.append(Table.of(on_basis(review, basis, title), rows, details=("Cause", "Job")))
    note = (
        "`fleetgauge explain ID` shows the timeline and log lines of an incident's costliest "
        "interruption. GPU-hours lost are all that it has cost, also after the week's end."
    )
    return Section(_TITLE, [*blocks, Paragraph(note, "note")])


def _row(review: Review, incident: Incident) -> dict[str, Cell]:
    place = incident.node or ""
    if len(review.clusters) > 1 and incident.cluster not in place:
        place = f"{place} in {incident.cluster}" if place else incident.cluster
    job = incident.job_id or ""
    job += f" ({_cut(incident.job_name)})" if incident.job_name else ""
    if job and incident.interruptions > 1:
        job += f", and {incident.interruptions - 1:,} more"
    cause = _cut(incident.cause) + " (still down)" * incident.is_open
    return {
        "Began (UTC)": cells.when(incident.occurred_at),
        "Class": incident.failure_class,
        "Owner": incident.owner,
        "Where": place,
        "Cause": cause.strip() or wording.UNKNOWN,
        "Job": job,
        "GPUs": cells.whole(incident.gpus),
        "GPU-hours lost": cells.whole(incident.gpu_hours_lost),
        "Cost": cells.optional(cells.whole, incident.cost),
        "ID": Word(incident.interruption_id, "id"),
    }


def _cut(text: str | None) -> str:
    return f"{text[:_LONGEST_TEXT]}…" if text and len(text) > _LONGEST_TEXT else text or ""
