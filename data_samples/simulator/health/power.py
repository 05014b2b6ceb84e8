"""DCGM's view of power and heat on a few nodes, and the warnings of their supplies and coolant."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from fleetgauge.data_samples.simulator.clock import DAY, HOUR, MINUTE, timestamp
from fleetgauge.data_samples.simulator.fleet import Platform, Rack
from fleetgauge.data_samples.simulator.history import Attempt, History
from fleetgauge.data_samples.simulator.records import Records
from fleetgauge.data_samples.simulator.slowdowns.throttling import (
    CLOCK_SHARES,
    LAST_READING_S,
    Episode,
    episodes,
)
from fleetgauge.data_samples.simulator.workload import CHECKPOINT_INTERVAL_S

LIMITS_W = {"h100-nvl8": 700, "gb200-nvl72": 1200, "gb300-nvl72": 1400}
LOWERED_LIMIT_SHARE = 0.6
BUSY_CLOCK_MHZ, IDLE_CLOCK_MHZ = 1900, 345
# The decoy: a healthy GPU spends this share of its busy time at its usual limit.
USUALLY_CAPPED_SHARE = 0.3
BUSY_DRAW, SAVING_DRAW, IDLE_DRAW = 0.9, 0.3, 0.12
LOAD_MINUTES, SWING_MINUTES = 90, 5
MISSED_SAMPLE_SHARE = 0.02
SILENT_MINUTES = range(35, 55)

_BITS = {"power_cap": 0x4, "thermal": 0x20, "power_brake": 0x88}
_COUNTERS = {
    "power_cap": "POWER_VIOLATION",
    "thermal": "THERMAL_VIOLATION",
    "power_brake": "CLOCKS_EVENT_REASON_HW_POWER_BRAKE_SLOWDOWN_NS",
}


def cooling_of(platform: Platform, rack: Rack) -> str:
    """Every fourth rack of servers has cold plates. The kind has no effect on failures."""
    is_fourth = rack.node_ids.start // platform.nodes_per_rack % 4 == 3
    return "liquid" if platform.rack_is_domain or is_fourth else "air"


def is_watched(fleet: Sequence[Records]) -> bool:
    return any(map(episodes, fleet))


def lines(fleet: Sequence[Records]) -> Iterator[str]:
    yield "cluster,ts,node,gpu,metric,value"
    for records in fleet:
        cluster = records.history.cluster
        for at, node_id, gpu, field, value in (*_throttling(records), *_draws(records)):
            node = cluster.nodes[node_id].name
            yield f"{cluster.name},{timestamp(at)},{node},{gpu},DCGM_FI_DEV_{field},{value}"


def warnings(records: Records) -> list[tuple[int, int, str]]:
    """The node, time and kind of a warning before each episode of heat or brake."""
    cluster, found = records.history.cluster, []
    for each in episodes(records):
        is_liquid = cooling_of(cluster.platform, cluster.nodes[each.node_id].rack) == "liquid"
        kinds = {"power_brake": "psu", "thermal": "coolant" if is_liquid else "fan"}
        if each.cause in kinds:
            found.append((each.node_id, each.started_at - MINUTE, kinds[each.cause]))
    return found


def truth(fleet: Sequence[Records]) -> dict[str, list[dict[str, object]]]:
    found: dict[str, list[dict[str, object]]] = {"throttling": [], "swings": [], "warnings": []}
    for records in fleet:
        history, nodes = records.history, records.history.cluster.nodes
        found["throttling"] += [
            {
                "cluster": history.cluster.name,
                "node": nodes[each.node_id].name,
                "cause": each.cause,
                "gpus": len(each.gpus),
                "started_at": timestamp(each.started_at),
                "ended_at": timestamp(history.if_past(each.ended_at)) or None,
                "clock_share": CLOCK_SHARES[each.cause],
                "job_id": _slowed_job(records, each),
            }
            for each in episodes(records)
        ]
        found["warnings"] += [
            {"node": nodes[node_id].name, "at": timestamp(at), "kind": kind}
            for node_id, at, kind in warnings(records)
        ]
        if loads := _node_loads(records):
            gpus = history.cluster.platform.gpus_per_node
            total = [
                gpus * sum(watts for _, watts in at) for at in zip(*loads.values(), strict=True)
            ]
            windows = [total[start : start + SWING_MINUTES + 1] for start in range(len(total))]
            found["swings"].append(
                {
                    "rack": nodes[min(loads)].rack.name,
                    "swing_w": max(max(each) - min(each) for each in windows),
                    "ramp_up_w_per_s": max(b - a for a, b in pairwise(total)) / MINUTE,
                    "ramp_down_w_per_s": max(a - b for a, b in pairwise(total)) / MINUTE,
                }
            )
    return found


def _slowed_job(records: Records, episode: Episode) -> str | None:
    """None where a straggler already set the job's pace."""
    if episode.attempt is None:
        return None
    is_masked = any(each.cause == "straggler" for each in records.pace.met_by(episode.attempt))
    return None if is_masked else str(episode.attempt.submission.job_id)


Sample = tuple[int, int, int, str, int]  # time, node id, GPU, field, value


def _held(history: History, node_id: int, start: int, end: int) -> list[Attempt]:
    return [
        each
        for each in history.attempts
        if each.started_at < end and (each.ended_at or end) > start and node_id in each.node_ids
    ]


def _holder(attempts: Sequence[Attempt], at: int) -> Attempt | None:
    return next((a for a in attempts if a.started_at <= at < (a.ended_at or at + 1)), None)


def _throttling(records: Records) -> Iterator[Sample]:
    """Hourly, on the day of an episode: its node, and a healthy one of the same job."""
    planted = episodes(records)
    taken = {each.node_id for each in planted}
    for each in planted:
        yield from _node_day(records, each.node_id, each.day, each)
        if each.attempt and (healthy := sorted(set(each.attempt.node_ids) - taken)):
            taken.add(healthy[0])
            yield from _node_day(records, healthy[0], each.day, None)


def _node_day(
    records: Records, node_id: int, day: int, episode: Episode | None
) -> Iterator[Sample]:
    platform, rng = records.history.cluster.platform, records.stream(f"counters {node_id}")
    attempts = _held(records.history, node_id, day * DAY, (day + 1) * DAY)
    for gpu in range(platform.gpus_per_node):
        own = episode if episode and gpu in episode.gpus else None
        counted_s = {cause: rng.uniform(0, 9 * HOUR) for cause in _COUNTERS}
        for at in range(day * DAY, day * DAY + LAST_READING_S + 1, HOUR):
            is_busy = _holder(attempts, at) is not None
            cause = own.cause if own and own.started_at <= at < own.ended_at else None
            held_s = max(0, min(at, own.ended_at) - max(at - HOUR, own.started_at)) if own else 0
            counted_s[own.cause if own else "thermal"] += held_s
            counted_s["power_cap"] += (HOUR - held_s) * USUALLY_CAPPED_SHARE * is_busy
            usual_bits = 0x4 * (rng.random() < USUALLY_CAPPED_SHARE) if is_busy else 0x1
            clock = (BUSY_CLOCK_MHZ if is_busy else IDLE_CLOCK_MHZ) * CLOCK_SHARES.get(
                cause or "", 1
            )
            limit = LIMITS_W[platform.name] * (LOWERED_LIMIT_SHARE if cause == "power_cap" else 1)
            fields = {
                "CLOCKS_EVENT_REASONS": _BITS[cause] if cause else usual_bits,
                "SM_CLOCK": clock * rng.gauss(1, 0.005),
                "GPU_UTIL": 100 * is_busy,
                "ENFORCED_POWER_LIMIT": limit,
            } | {field: counted_s[name] * 1e9 for name, field in _COUNTERS.items()}
            yield from ((at, node_id, gpu, name, round(value)) for name, value in fields.items())


def _node_loads(records: Records) -> dict[int, list[tuple[int, float]]]:
    """A GPU's true draw by the minute, in one rack under a large job. It dips at each save."""
    history = records.history
    host = next((each for each in episodes(records) if each.attempt), None)
    if host is None:
        return {}
    # Just after the episode, where the job runs at full power again.
    start = min(host.ended_at, (host.day + 1) * DAY - LOAD_MINUTES * MINUTE)
    times = range(start, start + LOAD_MINUTES * MINUTE, MINUTE)
    limit, loads = LIMITS_W[history.cluster.platform.name], {}
    for node_id in history.cluster.nodes[host.node_id].rack.node_ids:
        attempts = _held(history, node_id, times.start, times.stop)
        loads[node_id] = [(at, limit * _draw(_holder(attempts, at), at)) for at in times]
    return loads


def _draw(attempt: Attempt | None, at: int) -> float:
    if attempt is None:
        return IDLE_DRAW
    return SAVING_DRAW if (at - attempt.started_at) % CHECKPOINT_INTERVAL_S < MINUTE else BUSY_DRAW


def _draws(records: Records) -> Iterator[Sample]:
    """Scrapes are missed, and one exporter falls silent for a while, which is no swing."""
    rng, loads = records.stream("power draw"), _node_loads(records)
    for node_id, load in loads.items():
        for minute, (at, watts) in enumerate(load):
            is_silent = node_id == min(loads) and minute in SILENT_MINUTES
            if not is_silent and rng.random() >= MISSED_SAMPLE_SHARE:
                for gpu in range(records.history.cluster.platform.gpus_per_node):
                    yield at, node_id, gpu, "POWER_USAGE", round(watts * rng.gauss(1, 0.01))
