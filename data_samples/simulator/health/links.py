"""NVLink counters, read once a day on a few racks at the end of a history, and what ails them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from math import exp, sqrt
from random import Random

from fleetgauge.data_samples.simulator.causes import draw_key
from fleetgauge.data_samples.simulator.clock import DAY, HOUR, timestamp
from fleetgauge.data_samples.simulator.fleet import Rack
from fleetgauge.data_samples.simulator.records import Records

# A GPU writes some 50 rows a day, so only the first racks are read.
WATCHED_RACKS = {"gb200-nvl72": 1}
WATCHED_DAYS = 10
AILMENTS_PER_RACK = 2  # of each state, and far more than a real rack has
LINKS_PER_GPU = 18
PART_WEIGHTS = {"link": 10, "gpu": 4, "tray": 3, "cable cartridge": 2, "switch tray": 1}
BITS_PER_DAY = 400e9 * DAY
USUAL_ERRORS_PER_DAY = 40
USUAL_RECOVERIES_PER_DAY = 0.01
MISSED_READING_SHARE = 0.03
RELOAD_SHARE = 0.03

Link = tuple[int, int, int]  # node id, GPU, link


@dataclass(frozen=True)
class Ailment:
    """A degraded part, from `first_day` on, or a burst that is over in a day or two."""

    state: str
    part: str
    links: Sequence[Link]
    first_day: int
    last_day: int
    errors_per_day: float
    recoveries_per_day: float
    active_share: float


def lines(fleet: Sequence[Records]) -> Iterator[str]:
    yield "cluster,ts,node,gpu,link,metric,value"
    for records in fleet:
        rng, ailing = records.stream("link counters"), _by_link(_ailments(records))
        for rack in _watched(records):
            for node_id in rack.node_ids:
                yield from _node_lines(rng, records, node_id, ailing)


def is_watched(fleet: Sequence[Records]) -> bool:
    return any(map(_watched, fleet))


def truth(fleet: Sequence[Records]) -> list[dict[str, object]]:
    return [
        {
            "cluster": records.history.cluster.name,
            "state": each.state,
            "part": each.part,
            "started_at": timestamp(each.first_day * DAY),
            "links": [
                {"node": records.history.cluster.nodes[node].name, "gpu": gpu, "link": link}
                for node, gpu, link in each.links
            ],
        }
        for records in fleet
        for each in _ailments(records)
    ]


def _days(records: Records) -> range:
    days = records.history.ends_at // DAY
    return range(max(0, days - WATCHED_DAYS), days)


def _watched(records: Records) -> list[Rack]:
    cluster, from_at = records.history.cluster, _days(records).start * DAY
    racks = [rack for rack in cluster.racks if rack.in_service_from <= from_at]
    return racks[: WATCHED_RACKS.get(cluster.platform.name, 0)]


def _ailments(records: Records) -> list[Ailment]:
    rng, racks, days = records.stream("link ailments"), _watched(records), _days(records)
    platform = records.history.cluster.platform
    ailments = []
    for state in ("degraded", "transient") * AILMENTS_PER_RACK * len(racks):
        parts = PART_WEIGHTS if state == "degraded" else {"link": 5, "gpu": 1}
        part = draw_key(rng, parts)
        if part in ("cable cartridge", "switch tray") and not platform.rack_is_domain:
            part = "tray"
        first_day = rng.randrange(days.start - 5 * (state == "degraded"), days.stop)
        # Some show only as errors, some only as recoveries, and the mildest drown in the noise.
        shows = rng.choice(("errors", "recoveries", "both"))
        ailments.append(
            Ailment(
                state,
                part,
                _links_of(rng, part, rng.choice(racks), platform.gpus_per_node),
                first_day,
                days.stop if state == "degraded" else first_day + rng.randrange(2),
                errors_per_day=10 ** rng.uniform(3.5, 7) * (shows != "recoveries"),
                recoveries_per_day=10 ** rng.uniform(0.3, 2.3) * (shows != "errors"),
                active_share=rng.uniform(0.6, 1) if state == "degraded" else 1,
            )
        )
    return ailments


def _links_of(rng: Random, part: str, rack: Rack, gpus_per_node: int) -> list[Link]:
    """A part spoils only some of the links that run through it."""
    node, gpu = rng.choice(rack.node_ids), rng.randrange(gpus_per_node)
    link, gpus, links = rng.randrange(LINKS_PER_GPU), range(gpus_per_node), range(LINKS_PER_GPU)
    nodes_gpus_links: tuple[Sequence[int], Sequence[int], Sequence[int]] = {
        "link": ([node], [gpu], [link]),
        "gpu": ([node], [gpu], links),
        "tray": ([node], gpus, links),
        "cable cartridge": (rack.node_ids, [gpu], links),
        "switch tray": (rack.node_ids, gpus, [link // 2 * 2, link // 2 * 2 + 1]),
    }[part]
    through = list(product(*nodes_gpus_links))
    share = rng.uniform(0.03, 0.1) if part == "cable cartridge" else rng.uniform(0.1, 0.4)
    return sorted(rng.sample(through, max(1, round(share * len(through)))))


def _by_link(ailments: Sequence[Ailment]) -> dict[Link, list[Ailment]]:
    ailing: dict[Link, list[Ailment]] = {}
    for each in ailments:
        for link in each.links:
            ailing.setdefault(link, []).append(each)
    return ailing


def _node_lines(
    rng: Random, records: Records, node_id: int, ailing: dict[Link, list[Ailment]]
) -> Iterator[str]:
    cluster = records.history.cluster
    node, is_blackwell = cluster.nodes[node_id], cluster.platform.rack_is_domain
    outages = [each for each in records.history.outages if each.node_id == node_id]
    readings = []
    for day in _days(records):
        at = day * DAY + 23 * HOUR
        is_up = node.in_service(at) and not any(o.started_at <= at < o.ended_at for o in outages)
        is_read = is_up and rng.random() >= MISSED_READING_SHARE
        was_reset = rng.random() < RELOAD_SHARE or any(at - DAY < o.ended_at <= at for o in outages)
        prefix = f"{cluster.name},{timestamp(at)},{node.name}" if is_read else ""
        readings.append((day, prefix, was_reset, rng.lognormvariate(0, 0.5) * is_up))
    first_uptime_days = rng.uniform(1, 60)
    for gpu, link in product(range(cluster.platform.gpus_per_node), range(LINKS_PER_GPU)):
        # Healthy links differ for good: one in fifty has ten times the usual errors.
        usual = USUAL_ERRORS_PER_DAY * rng.lognormvariate(0, 1.1)
        uptime_days, errors = first_uptime_days, _count(rng, usual * first_uptime_days)
        recoveries = _count(rng, USUAL_RECOVERIES_PER_DAY * uptime_days)
        for day, prefix, was_reset, load in readings:
            if was_reset:
                uptime_days, errors, recoveries = 0, 0, rng.randrange(2)
            error_rate, recovery_rate = usual, USUAL_RECOVERIES_PER_DAY
            for each in ailing.get((node_id, gpu, link), ()):
                if each.first_day <= day <= each.last_day and rng.random() < each.active_share:
                    error_rate += each.errors_per_day * rng.lognormvariate(0, 1)
                    recovery_rate += each.recoveries_per_day * rng.lognormvariate(0, 0.5)
            uptime_days += 1
            errors += _count(rng, error_rate * load)
            recoveries += _count(rng, recovery_rate * load)
            series = f"{prefix},{gpu},{link},nvlink_"
            if prefix and is_blackwell:
                yield f"{series}recoveries,{recoveries}"
                yield f"{series}effective_errors,{errors}"
                # As the hardware gives it: one digit, and the average since the last reset.
                yield f"{series}effective_ber,{errors / (BITS_PER_DAY * uptime_days):.0e}"
            elif prefix:
                yield f"{series}dl_recovery_errors,{recoveries}"
                yield f"{series}dl_replay_errors,{errors}"


def _count(rng: Random, mean: float) -> int:
    """Poisson, by its normal approximation where the mean is large."""
    if mean > 10:
        return max(0, round(rng.gauss(mean, sqrt(mean))))
    count, left, floor = 0, rng.random(), exp(-mean)
    while left > floor:
        count, left = count + 1, left * rng.random()
    return count
