"""Which nodes fail more often than their hours of work explain?"""

from functools import partial

from fleetgauge.analytics.hardware.offenders import Offender, Offenders
from fleetgauge.app.document.blocks import Block, Table, Verdict
from fleetgauge.app.document.cells import Cell, estimate, number, rate, when, whole
from fleetgauge.app.topics.hardware import NEEDS_FAULTS
from fleetgauge.app.wording import counted


def blocks(found: Offenders) -> list[Block]:
    rows = map(_row, found.offenders)
    return [Verdict(_answer(found)), Table.of("", rows, name="repeat offenders")]


def _answer(found: Offenders) -> str:
    if not found.nodes:
        return f"No node was watched for faults; ingest {NEEDS_FAULTS}."
    among = f"{counted(found.nodes, 'node')} with {counted(found.faults, 'fault')}"
    if not found.offenders:
        return f"No repeat offender among {among}."
    theirs = sum(each.faults for each in found.offenders)
    return (
        f"{counted(len(found.offenders), 'repeat offender')} among {among}. They had "
        f"{theirs / found.faults:.0%} of the faults; up to {found.false_discovery_rate * 100:g}% "
        "of such a list is there by chance."
    )


def _row(each: Offender) -> dict[str, Cell]:
    ratio = estimate(partial(number, spec=".1f"), each.rate_ratio, each.low, each.high)
    return {
        "Node": each.node,
        "Cluster": each.cluster,
        "Days worked": whole(each.days_worked),
        "Faults": whole(each.faults),
        "Expected": rate(each.expected_faults),
        "Times its peers (95%)": ratio,
        "Last": when(each.last_fault_at.date()),
        "Mostly": next(iter(each.by_class)),
    }
