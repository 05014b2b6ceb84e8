"""Power and cooling in words, for the command and the dashboard alike."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING

from fleetgauge.app import wording
from fleetgauge.app.wording import counted, whole
from fleetgauge.app.wording.table import Table

if TYPE_CHECKING:
    from fleetgauge.analytics.performance.power import Power

CAUSES = {
    "power_cap": "power cap",
    "power_brake": "power brake",
    "thermal": "heat",
    "hw_slowdown": "hardware slowdown",
}
_HOW_TO_COLLECT = (
    "collect DCGM_FI_DEV_CLOCKS_EVENT_REASONS, DCGM_FI_DEV_POWER_VIOLATION and "
    "DCGM_FI_DEV_THERMAL_VIOLATION, or ingest `nvidia-smi -q -x` from each node daily"
)


@dataclass(frozen=True)
class Section:
    title: str
    answer: str
    tables: list[Table] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def moment(at: datetime | None) -> str:
    return f"{at:%Y-%m-%d %H:%M}" if at else wording.UNKNOWN


def answer(found: "Power") -> str:
    throttling = found.throttling
    if not throttling.gpus_read:
        lead = f"Throttling is unknown: {_HOW_TO_COLLECT}."
    elif throttling.abnormal_nodes:
        causes = ", ".join(CAUSES[each.cause] for each in throttling.by_cause if each.abnormal_gpus)
        lost = sum(throttling.slowdown_gpu_hours.values())
        cost = f", which cost logged jobs {whole(lost)} GPU-hours" if lost else ""
        lead = (
            f"Abnormal throttling on {counted(throttling.abnormal_nodes, 'node')} ({causes}){cost}."
        )
    elif throttling.gpus_judged:
        lead = f"No abnormal throttling was seen on {counted(throttling.gpus_judged, 'GPU')}."
    else:
        lead = f"Too little data to judge the throttling of {counted(throttling.gpus_read, 'GPU')}."
    if throttling.gpus_read and throttling.gpus_unread:
        gpus = throttling.gpus_read + throttling.gpus_unread
        lead += f" Only {throttling.gpus_read:,} of {gpus:,} GPUs were read."
    if unjudged := sum(each.unjudged_gpu_hours or 0 for each in throttling.by_cause):
        lead += f" {whole(unjudged)} GPU-hours at a power cap can't be judged."
    places = [
        each.component for each in {(t.cluster, t.place): t for t in found.throttled_now}.values()
    ]
    now = " and ".join(counted(places.count(each), each) for each in sorted(set(places)))
    return f"{lead} Braked or hot when last read: {now}." if now else lead


def throttling_section(found: "Power") -> Section:
    throttling = found.throttling
    now = [
        (
            *(each.place, each.component, each.cluster, CAUSES[each.cause]),
            *(f"{each.gpus:,}", moment(each.seen_at), whole(each.clock_mhz)),
        )
        for each in found.throttled_now
    ]
    causes = [
        (
            *(CAUSES[each.cause], f"{each.gpus:,}", whole(each.observed_gpu_hours)),
            *(whole(each.throttled_gpu_hours), wording.percent(each.share)),
            whole(
                None
                if _is_unjudged(each.unjudged_gpu_hours, each.abnormal_gpu_hours)
                else each.abnormal_gpu_hours
            ),
            whole(each.estimated_lost_gpu_hours) if each.abnormal_gpus else "",
        )
        for each in throttling.by_cause
    ]
    nodes = [
        (
            *(each.node, each.cluster, CAUSES[each.cause], f"{each.gpus:,}", f"{each.days:,}"),
            *(whole(each.throttled_gpu_hours), _of(each.clock_mhz, each.usual_clock_mhz)),
            _of(each.limit_w, each.usual_limit_w) if each.cause == "power_cap" else "",
            moment(each.last_seen_at),
        )
        for each in throttling.nodes
    ]
    now_header = ("Throttled now", "Is a", "Cluster", "By", "GPUs", "Last read", "SM MHz")
    cause_header = (
        *("Cause", "GPUs read", "GPU-hours watched", "Of those, throttled", "Share"),
        *("Abnormally", "GPU-hours lost, estimated"),
    )
    node_header = (
        *("Node", "Cluster", "Cause", "GPUs", "Days", "GPU-hours"),
        *("SM MHz", "Limit W", "Last seen"),
    )
    tables = [
        Table("throttled now", now_header, now),
        Table("throttling by cause", cause_header, causes),
        Table("throttled nodes", node_header, nodes),
    ]
    return Section("Throttling", answer(found), tables, _notes(found), _warnings(found))


def _is_unjudged(unjudged: float | None, abnormal: float | None) -> bool:
    return bool(unjudged) and not abnormal


def _of(value: float | None, usual: float | None) -> str:
    return whole(value) if value is None or usual is None else f"{whole(value)} of {whole(usual)}"


def _notes(found: "Power") -> list[str]:
    throttling, notes = found.throttling, []
    if any(each.cause == "power_cap" and each.throttled_gpu_hours for each in throttling.by_cause):
        notes.append(
            "A busy GPU at its usual power limit is normal; under a lowered one it is not."
        )
    if throttling.slowdown_gpu_hours:
        lost = throttling.slowdown_gpu_hours.items()
        by_cause = ", ".join(f"{whole(hours)} to {CAUSES[cause]}" for cause, hours in lost)
        notes.append(f"GPU-hours of `slowdown` in the goodput ledger, over whole jobs: {by_cause}.")
    if any(each.estimated_lost_gpu_hours is not None for each in throttling.by_cause):
        notes.append(
            "The estimate is from clocks, for the throttled GPUs alone. Their jobs lose more."
        )
    return notes


def _warnings(found: "Power") -> list[str]:
    """What was not seen, so that a short list doesn't pass for a healthy fleet."""
    throttling, warnings = found.throttling, []
    if throttling.gpus_read and throttling.gpus_unread:
        gpus = throttling.gpus_read + throttling.gpus_unread
        warnings.append(
            f"{throttling.gpus_unread:,} of {gpus:,} GPUs have no reading of throttling; "
            f"{_HOW_TO_COLLECT}."
        )
    if untimed := throttling.gpus_read - throttling.gpus_timed:
        warnings.append(
            f"The time throttled is unknown for {counted(untimed, 'GPU')}: it takes two readings "
            "of a counter, or reason bits at most telemetry_gap_minutes apart."
        )
    if impossible := throttling.gpus_with_impossible_counters:
        warnings.append(
            f"A counter gained more time than had passed on {counted(impossible, 'GPU')}, and is "
            "left out; check its unit."
        )
    for each in throttling.by_cause:
        if each.unjudged_gpu_hours:
            warnings.append(
                f"{whole(each.unjudged_gpu_hours)} GPU-hours at a power cap may be normal or not; "
                "collect DCGM_FI_DEV_ENFORCED_POWER_LIMIT, and give the inventory a platform."
            )
        if each.estimated_gpu_hours and each.estimated_gpu_hours < 0.99 * (
            each.abnormal_gpu_hours or 0
        ):
            warnings.append(
                f"The estimate for {CAUSES[each.cause]} covers {whole(each.estimated_gpu_hours)} "
                f"of {whole(each.abnormal_gpu_hours)} GPU-hours; collect DCGM_FI_DEV_SM_CLOCK."
            )
    return warnings
