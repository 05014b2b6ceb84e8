"""How are we doing? The headline, and its split by a dimension."""

from collections.abc import Sequence

from fleetgauge.analytics import EffectiveThroughput, Goodput, Group, Note, Reliability, Status
from fleetgauge.app import wording
from fleetgauge.app.document import cells
from fleetgauge.app.document.blocks import Block, Facts, Heading, Table, Verdict
from fleetgauge.app.document.cells import Cell
from fleetgauge.app.topics.reliability import figures

_VERDICTS = {
    "met": "better than",
    "missed": "worse than",
    "undecided": "too few events to tell this from",
}


def blocks(
    found: Status,
    goodput: Goodput | None,
    throughput: EffectiveThroughput | None,
    dimension: str = "",
    groups: Sequence[Group] = (),
) -> list[Block]:
    of_jobs = figures.goodput_facts(goodput, throughput) if goodput else []
    downtime = figures.downtime_facts(found.downtime) if found.downtime else []
    is_single = len(found.by_basis) == 1
    shown: list[Block] = [] if found.by_basis else [Facts(of_jobs)]
    for rates in found.by_basis:
        has_jobs = is_single or rates.basis == "allocated"
        shown += [
            Verdict(answer(rates)),
            Facts(figures.rate_facts(rates) + of_jobs * has_jobs + downtime * is_single),
            Table.of("", (_row(dimension, g) for g in groups if g.basis == rates.basis)),
        ]
    if len(found.by_basis) > 1 and downtime:
        shown += [Heading("All clusters"), Facts(downtime)]
    return shown


def answer(found: Reliability) -> str:
    count = wording.counted(found.interruptions, "interruption")
    hours = wording.whole(found.gpu_hours)
    if not found.gpu_hours and not found.left_out_gpu_hours:
        return f"{count}, but no GPU-hours, so no MTBI."
    if because := found.unknown_because:
        seen = f"{count} in {hours} GPU-hours."
        if because in ("little_watched", "hidden_stops") and found.mtbi_at_most:
            seen = f"At best, one interruption every {wording.whole(found.mtbi_at_most)} GPU-hours."
        return f"{seen} {wording.no_verdict(because)}"
    seen = f"One interruption every {wording.whole(found.mtbi_gpu_hours)} GPU-hours"
    if found.mtbi_gpu_hours is None:
        seen = f"No interruption in {hours} GPU-hours"
    # The verdict is on incidents, so they lead where they tell another story.
    elif 0 < found.incidents < 0.8 * found.interruptions:
        seen = f"One incident every {wording.whole(found.gpu_hours_per_incident)} GPU-hours"
    target = wording.whole(found.target_mtbi_gpu_hours)
    return f"{seen}: {_VERDICTS[found.verdict]} the target MTBI of {target}."


def _row(dimension: str, group: Group) -> dict[str, Cell]:
    name = wording.group(group.name)
    heading = dimension.partition(":")[0].replace("_", " ").capitalize()
    row: dict[str, Cell] = {"Interruptions": cells.whole(group.interruptions)}
    if group.share is None:
        row["GPU-hours"] = cells.whole(group.gpu_hours)
        row["Availability"] = cells.percent(group.availability)
    else:
        row["Share"] = cells.percent(group.share, 1)
    row |= {
        "Per 8K/day": cells.rate(group.per_8k_per_day),
        "MTBI": cells.whole(group.mtbi_gpu_hours),
        "95% interval": cells.span(cells.whole, group.mtbi_low, group.mtbi_high),
    }
    if group.verdict:
        row |= {"Incidents": cells.whole(group.incidents), "Target": group.verdict}
    # An inventory column may have the name of a figure, such as "availability".
    heading += " (inventory)" * (heading in row)
    return {heading: f"{group.component or ''} {name}".lstrip(), **row}


def split_notes(groups: list[Group], dimension: str | None) -> list[Note]:
    """What to know before comparing the groups."""
    components = dict.fromkeys(group.component for group in groups if group.component)
    if not components:
        return _unplaced(groups, dimension)
    message = (
        "Versions ran at different times and on different nodes, so these rates don't show which "
        "is better; `fleetgauge firmware compare` does."
    )
    notes = [Note(None, "versions_not_comparable", message)]
    for component in components:
        own = [group for group in groups if group.component == component]
        notes += _unplaced(own, f"version of {component}")
    return notes


def _unplaced(groups: list[Group], dimension: str | None) -> list[Note]:
    count = sum(group.interruptions for group in groups if group.name is None)
    if not count or all(group.name is None for group in groups):
        return []
    message = (
        f"{wording.counted(count, 'interruption')} can't be tied to one {dimension}, so the "
        "other rows' MTBI may be too high."
    )
    return [Note(None, "unplaced_interruptions", message)]
