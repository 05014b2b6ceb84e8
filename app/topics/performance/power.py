"""What do power and heat cost? Throttling comes first, and then the facility."""

from collections.abc import Iterator

from fleetgauge.analytics import Scope
from fleetgauge.analytics.performance.power import Power, power_and_cooling
from fleetgauge.analytics.performance.throttled_now import Throttled
from fleetgauge.analytics.performance.throttling import MOST_NODES, Cause, ThrottledNode, Throttling
from fleetgauge.app.document import cells
from fleetgauge.app.document.blocks import Block, Caveat, Paragraph, Verdict
from fleetgauge.app.topics.performance import Summary, facility, short_table
from fleetgauge.app.wording import counted, counted_by_kind, whole
from fleetgauge.warehouse import Warehouse

_CAUSES = {
    "power_cap": "power cap",
    "power_brake": "power brake",
    "thermal": "heat",
    "hw_slowdown": "hardware slowdown",
}
_HOW_TO_COLLECT = (
    "collect DCGM_FI_DEV_CLOCKS_EVENT_REASONS, DCGM_FI_DEV_POWER_VIOLATION and "
    "DCGM_FI_DEV_THERMAL_VIOLATION, or ingest `nvidia-smi -q -x` from each node daily"
)


def blocks(found: Power) -> Iterator[Block]:
    yield Verdict(_answer(found))
    yield from map(Caveat, _caveats(found.throttling))
    yield short_table("throttled now", map(_throttled_now, found.throttled_now))
    yield short_table("throttling by cause", map(_cause, found.throttling.by_cause))
    nodes = found.throttling.nodes
    note = f"The list stops at {MOST_NODES:,} rows." if len(nodes) == MOST_NODES else ""
    yield short_table("throttled nodes", map(_node, nodes), note=note)
    yield from (Paragraph(note, "note") for note in _notes(found.throttling))
    yield from facility.swings(found.swings)
    yield from facility.events(found.events)
    yield from facility.failures_by_cooling(found.cooling)


def summary(warehouse: Warehouse, scope: Scope) -> Summary:
    found = power_and_cooling(warehouse, scope)
    throttling = found.throttling
    return _answer(found), {
        "gpus_read": throttling.gpus_read,
        "abnormal_nodes": throttling.abnormal_nodes if throttling.gpus_judged else None,
        "throttled_now": found.throttled_now,
        "slowdown_gpu_hours": throttling.slowdown_gpu_hours,
        "largest_swing_w": found.swings[0].swing_w if found.swings else None,
        "events": {each.kind: each.events for each in found.events.by_kind},
    }


def _answer(found: Power) -> str:
    throttling = found.throttling
    if not throttling.gpus_read:
        lead = f"Throttling is unknown: {_HOW_TO_COLLECT}."
    elif throttling.abnormal_nodes:
        causes = ", ".join(_CAUSES[c.cause] for c in throttling.by_cause if c.abnormal_gpus)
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
    if places := {(each.cluster, each.place): each.component for each in found.throttled_now}:
        lead += f" Braked or hot when last read: {counted_by_kind(places.values())}."
    return lead


def _throttled_now(each: Throttled) -> dict[str, cells.Cell]:
    return {
        "Throttled now": each.place,
        "Is a": each.component,
        "Cluster": each.cluster,
        "By": _CAUSES[each.cause],
        "GPUs": cells.whole(each.gpus),
        "Last read": cells.when(each.seen_at),
        "SM MHz": cells.whole(each.clock_mhz),
    }


def _cause(each: Cause) -> dict[str, cells.Cell]:
    is_unjudged = each.unjudged_gpu_hours and not each.abnormal_gpu_hours
    lost = cells.whole(each.estimated_lost_gpu_hours)
    return {
        "Cause": _CAUSES[each.cause],
        "GPUs read": cells.whole(each.gpus),
        "GPU-hours watched": cells.whole(each.observed_gpu_hours),
        "Of those, throttled": cells.whole(each.throttled_gpu_hours),
        "Share": cells.percent(each.share),
        "Abnormally": cells.whole(None if is_unjudged else each.abnormal_gpu_hours),
        "GPU-hours lost, estimated": lost if each.abnormal_gpus else "",
    }


def _node(each: ThrottledNode) -> dict[str, cells.Cell]:
    return {
        "Node": each.node,
        "Cluster": each.cluster,
        "Cause": _CAUSES[each.cause],
        "GPUs": cells.whole(each.gpus),
        "Days": cells.whole(each.days),
        "GPU-hours": cells.whole(each.throttled_gpu_hours),
        "SM MHz": _of(each.clock_mhz, each.usual_clock_mhz),
        "Limit W": _of(each.limit_w, each.usual_limit_w) if each.cause == "power_cap" else "",
        "Last seen": cells.when(each.last_seen_at),
    }


def _of(value: float | None, usual: float | None) -> cells.Cell:
    if value is None or usual is None:
        return cells.whole(value)
    return cells.Phrase(value, f"{whole(value)} of {whole(usual)}")


def _notes(throttling: Throttling) -> Iterator[str]:
    if any(each.cause == "power_cap" and each.throttled_gpu_hours for each in throttling.by_cause):
        yield "A busy GPU at its usual power limit is normal; under a lowered one it is not."
    if lost := throttling.slowdown_gpu_hours.items():
        by_cause = ", ".join(f"{whole(hours)} to {_CAUSES[cause]}" for cause, hours in lost)
        yield f"GPU-hours of `slowdown` in the goodput ledger, over whole jobs: {by_cause}."
    if any(each.estimated_lost_gpu_hours is not None for each in throttling.by_cause):
        yield "The estimate is from clocks, for the throttled GPUs alone. Their jobs lose more."


def _caveats(throttling: Throttling) -> Iterator[str]:
    """What was not seen, so that a short list doesn't pass for a healthy fleet."""
    if throttling.gpus_read and throttling.gpus_unread:
        gpus = throttling.gpus_read + throttling.gpus_unread
        yield (
            f"{throttling.gpus_unread:,} of {gpus:,} GPUs have no reading of throttling; "
            f"{_HOW_TO_COLLECT}."
        )
    if untimed := throttling.gpus_read - throttling.gpus_timed:
        yield (
            f"The time throttled is unknown for {counted(untimed, 'GPU')}: it takes two readings "
            "of a counter, or reason bits at most telemetry_gap_minutes apart."
        )
    if impossible := throttling.gpus_with_impossible_counters:
        yield (
            f"A counter gained more time than had passed on {counted(impossible, 'GPU')}, and is "
            "left out; check its unit."
        )
    for each in throttling.by_cause:
        if each.unjudged_gpu_hours:
            yield (
                f"{whole(each.unjudged_gpu_hours)} GPU-hours at a power cap may be normal or not; "
                "collect DCGM_FI_DEV_ENFORCED_POWER_LIMIT, and give the inventory a platform."
            )
        if 0 < (each.estimated_gpu_hours or 0) < 0.99 * (each.abnormal_gpu_hours or 0):
            yield (
                f"The estimate for {_CAUSES[each.cause]} covers {whole(each.estimated_gpu_hours)} "
                f"of {whole(each.abnormal_gpu_hours)} GPU-hours; collect DCGM_FI_DEV_SM_CLOCK."
            )
