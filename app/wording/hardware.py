"""Actions, repeat offenders and repairs in words, for the commands and the dashboard alike."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from fleetgauge.app import wording

if TYPE_CHECKING:
    from fleetgauge.analytics.actions import Action
    from fleetgauge.analytics.hardware.offenders import Offenders
    from fleetgauge.analytics.hardware.repairs import Proportion, Repairs

NEEDS_FAULTS = "an inventory, and node events, kernel logs or a `faults` table"
ACTION_HEADER = ("Action", "Node", "Cluster", "Why", "Gain", "Cost", "Net gain")
ACTION_UNITS = (
    "In GPU-hours: the gain over 30 days, and the work lost while the GPUs are out. "
    "Nodes that are broken now come first."
)
OFFENDER_HEADER = (
    "Node",
    "Cluster",
    "Days worked",
    "Faults",
    "Expected",
    "Times its peers (95%)",
    "Last",
    "Mostly",
)
PHASE_HEADER = ("Phase", "Finished", "Still open", "Median hours", "P90 hours")
REFAIL_HEADER = ("After", "Failed again", "Of", "Share (95%)")
_PHASES = {
    "repair": "Fault to repair",
    "validation": "Repair to validation",
    "release": "Validation to release",
    "total": "Fault to release",
}


def actions_answer(actions: Sequence["Action"]) -> str:
    if not actions:
        return "No node needs action."
    verbs = [action.action for action in actions]
    counts = ", ".join(f"{verb} {verbs.count(verb):,}" for verb in dict.fromkeys(verbs))
    return f"Act on {action_places(actions)}: {counts}."


def action_places(actions: Sequence["Action"]) -> str:
    places = [action.component for action in actions]
    return " and ".join(wording.counted(places.count(each), each) for each in sorted(set(places)))


def action_figures(action: "Action") -> tuple[float | None, ...]:
    return action.gain_gpu_hours, action.cost_gpu_hours, action.net_gain_gpu_hours


def action_rows(actions: Sequence["Action"]) -> list[tuple[str, ...]]:
    return [
        (
            f"{each.action} now" if each.is_urgent else each.action,
            each.node,
            each.cluster,
            each.reason,
            *map(wording.whole, action_figures(each)),
        )
        for each in actions
    ]


def offenders_answer(found: "Offenders") -> str:
    if not found.nodes:
        return f"No node was watched for faults; ingest {NEEDS_FAULTS}."
    among = f"{wording.counted(found.nodes, 'node')} with {wording.counted(found.faults, 'fault')}"
    if not found.offenders:
        return f"No repeat offender among {among}."
    theirs = sum(each.faults for each in found.offenders)
    return (
        f"{wording.counted(len(found.offenders), 'repeat offender')} among {among}. They had "
        f"{theirs / found.faults:.0%} of the faults; up to {found.false_discovery_rate * 100:g}% "
        "of such a list is there by chance."
    )


def offender_rows(found: "Offenders") -> list[tuple[str, ...]]:
    return [
        (
            each.node,
            each.cluster,
            wording.whole(each.days_worked),
            str(each.faults),
            wording.rate(each.expected_faults),
            f"{each.rate_ratio:.1f} ({each.low:.1f} to {each.high:.1f})",
            f"{each.last_fault_at:%Y-%m-%d}",
            next(iter(each.by_class)),
        )
        for each in found.offenders
    ]


def repairs_answer(found: "Repairs") -> str:
    if not found.cycles:
        return f"No repair is on record; ingest a `repairs` table, or {NEEDS_FAULTS}."
    again = found.failed_again
    if not again.of or found.follow_up_days is None:
        return (
            f"{wording.counted(found.cycles, 'repair')}, none followed for long enough to tell "
            "whether it held."
        )
    chance = found.failed_again_by_chance
    return (
        f"{share_of(again)} of {wording.counted(again.of, 'repair')} were followed by another "
        f"fault on that node within {found.follow_up_days:g} days"
        + (f", where chance gives {chance:.1%}." if chance else ".")
    )


def repair_facts(found: "Repairs") -> list[tuple[str, str]]:
    return [
        (
            name,
            f"{share_of(share)} of {share.of:,} {what}"
            if share.of
            else f"unknown: it needs {needs}",
        )
        for name, share, what, needs in (
            ("Validated", found.validated, "before release", "a `repairs` table or test results"),
            ("Quarantined", found.quarantined, "took no job until release", "job records"),
        )
    ]


def phase_rows(found: "Repairs") -> list[tuple[str, ...]]:
    return [
        (
            _PHASES[phase.name],
            f"{phase.finished:,}",
            f"{phase.still_open:,}",
            wording.whole(phase.median_hours),
            wording.whole(phase.p90_hours),
        )
        for phase in found.phases
        if phase.finished or phase.still_open
    ]


def refail_rows(found: "Repairs") -> list[tuple[str, ...]]:
    return [
        (name, f"{share.count:,}", f"{share.of:,}", share_of(share))
        for name, share in found.failed_again_by.items()
    ]


def share_of(found: "Proportion") -> str:
    share, low, high = (wording.percent(x, 0) for x in (found.share, found.low, found.high))
    return f"{share} ({low} to {high})"
