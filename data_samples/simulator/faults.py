"""When and where hardware fails, drawn with no knowledge of the jobs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from random import Random

from fleetgauge.data_samples.simulator import causes
from fleetgauge.data_samples.simulator.causes import Cause, draw_cause
from fleetgauge.data_samples.simulator.clock import DAY, HOUR, MINUTE, arrivals
from fleetgauge.data_samples.simulator.fleet import RELATIVE_FAULT_RATES, Cluster

# With the other faults and the firmware's gain, about one interruption per 50,000 GPU-hours.
GPU_HOURS_PER_NODE_FAULT = 53_000
RACK_DAYS_PER_RACK_FAULT = 900
SWITCH_DAYS_PER_LEAF_FAULT = 1_500
CLUSTER_DAYS_PER_SPINE_FAULT = 90
CLUSTER_DAYS_PER_FILESYSTEM_FAULT = 45
DAILY_VARIANCE_TO_MEAN = 3.4
REPEAT_OFFENDER_SHARE = 0.01
REPEAT_OFFENDER_RELATIVE_RATE = 15
# A node's rate is multiplied by 1 + INFANT_EXCESS * exp(-age / INFANT_DECAY_DAYS).
INFANT_EXCESS = 5
INFANT_DECAY_DAYS = 10
NODE_REPAIR_SIGMA = 1.6
SHARED_REPAIR_SIGMA = 0.8
SHORTEST_REPAIR_S = 15 * MINUTE


@dataclass(frozen=True, eq=False, slots=True)
class Fault:
    at: int
    cause: Cause
    component: str  # node, rack, pod, switch, filesystem, controller or job
    place: str  # the component's name
    node_ids: Sequence[int] = ()  # the nodes that it takes out of service
    repair_s: int = 0
    gpu: int = 0
    habit: str = ""  # the one that it comes from, if any
    repeats: "Fault | None" = None  # the first of its chain

    @property
    def node(self) -> str | None:
        return self.place if self.component == "node" else None

    @property
    def diagnosis(self) -> str:
        return self.cause.diagnosis.format(gpu=self.gpu)


def draw_repeat_offenders(rng: Random, cluster: Cluster) -> list[int]:
    node_count = len(cluster.nodes)
    return sorted(rng.sample(range(node_count), round(node_count * REPEAT_OFFENDER_SHARE)))


def draw_node_faults(
    rng: Random, cluster: Cluster, days: int, repeat_offenders: Sequence[int], scale: float
) -> Iterator[Fault]:
    """`scale` times as many as would come on the old firmware."""
    possible = [
        cause
        for cause in causes.NODE_CAUSES
        if not (cause is causes.BASEBOARD_SWITCH and cluster.platform.rack_is_domain)
    ]
    rates = _daily_rates(cluster, repeat_offenders)
    drawn = (*_adult_faults(rng, rates, days, scale), *_infant_faults(rng, cluster, rates, scale))
    for at, node_id in drawn:
        if 0 <= at < days * DAY:
            cause, name = draw_cause(rng, possible), cluster.nodes[node_id].name
            repair_s = draw_repair_s(rng, cause)
            gpu = rng.randrange(cluster.platform.gpus_per_node)
            yield Fault(at, cause, "node", name, (node_id,), repair_s, gpu)


def draw_shared_faults(rng: Random, cluster: Cluster, days: int) -> Iterator[Fault]:
    """Those of racks, switches and the filesystem, which can stop many jobs at once."""

    def times(count: int, days_per_fault: int) -> Iterator[int]:
        return arrivals(rng, count * days / days_per_fault, 0, days * DAY)

    def fault(at: int, cause: Cause, component: str, place: str, ids: Sequence[int] = ()) -> Fault:
        return Fault(
            at, cause, component, place, ids, draw_repair_s(rng, cause, SHARED_REPAIR_SIGMA)
        )

    if cluster.platform.rack_is_domain:
        for at in times(len(cluster.racks), RACK_DAYS_PER_RACK_FAULT):
            rack = rng.choice(cluster.racks)
            yield fault(at, draw_cause(rng, causes.RACK_CAUSES), "rack", rack.name, rack.node_ids)
    switches = list(cluster.node_ids_by_switch().items())
    for at in times(len(switches), SWITCH_DAYS_PER_LEAF_FAULT):
        yield fault(at, causes.LEAF_SWITCH, "switch", *rng.choice(switches))
    for at in times(len(switches) > 1, CLUSTER_DAYS_PER_SPINE_FAULT):
        yield fault(at, causes.SPINE_SWITCH, "switch", cluster.spine)
    for at in times(1, CLUSTER_DAYS_PER_FILESYSTEM_FAULT):
        yield fault(at, causes.FILESYSTEM, "filesystem", f"{cluster.name}-lustre")


def _daily_rates(cluster: Cluster, repeat_offenders: Sequence[int]) -> list[float]:
    rates = [RELATIVE_FAULT_RATES[node.rack.manufacturer] for node in cluster.nodes]
    for node_id in repeat_offenders:
        rates[node_id] *= REPEAT_OFFENDER_RELATIVE_RATE
    scale = cluster.gpus * 24 / GPU_HOURS_PER_NODE_FAULT / sum(rates)
    return [rate * scale for rate in rates]


def _adult_faults(
    rng: Random, rates: list[float], days: int, scale: float
) -> Iterator[tuple[int, int]]:
    cumulative_rates = list(accumulate(rates))
    for day, expected in enumerate(_bursty_daily_means(rng, cumulative_rates[-1], days)):
        for at in arrivals(rng, expected * scale, day * DAY, (day + 1) * DAY):
            yield at, rng.choices(range(len(rates)), cum_weights=cumulative_rates)[0]


def _infant_faults(
    rng: Random, cluster: Cluster, rates: list[float], scale: float
) -> Iterator[tuple[int, int]]:
    for node_id, node in enumerate(cluster.nodes):
        for _ in arrivals(rng, rates[node_id] * scale * INFANT_EXCESS * INFANT_DECAY_DAYS, 0, 1):
            age_s = int(rng.expovariate(1) * INFANT_DECAY_DAYS * DAY)
            yield node.rack.in_service_from + age_s, node_id


def _bursty_daily_means(rng: Random, daily_mean: float, days: int) -> list[float]:
    """Bursts move faults between days and add none, so every seed has the same underlying rate."""
    # A Poisson count with a gamma-distributed mean has a variance of mean * (1 + scale).
    scale = DAILY_VARIANCE_TO_MEAN - 1
    # In a tiny fleet every draw can underflow to zero.
    weights = [rng.gammavariate(daily_mean / scale, scale) or 1e-300 for _ in range(days)]
    total = sum(weights)
    return [weight / total * daily_mean * days for weight in weights]


def draw_repair_s(rng: Random, cause: Cause, sigma: float = NODE_REPAIR_SIGMA) -> int:
    return SHORTEST_REPAIR_S + int(cause.median_repair_hours * HOUR * rng.lognormvariate(0, sigma))
