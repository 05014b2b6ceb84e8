"""The table of validations, and a sweep of nccl-tests over pairs of nodes on the last day."""

from collections.abc import Iterator, Sequence
from random import Random

from fleetgauge.data_samples.simulator.clock import HOUR, timestamp
from fleetgauge.data_samples.simulator.fleet import Cluster
from fleetgauge.data_samples.simulator.formats.hostlist import host_list
from fleetgauge.data_samples.simulator.records import Records

SWEPT_NODES = 24  # besides the stragglers
PARTNERS = 2
SWEEP_S = 3 * HOUR
RUN_S = 30
BUS_GB_S = {"h100-nvl8": 82, "gb200-nvl72": 76, "gb300-nvl72": 150}
_DEVICES = {"h100-nvl8": "H100 80GB HBM3", "gb200-nvl72": "GB200", "gb300-nvl72": "GB300"}
_SIZES = {2**30: 0.95, 2**31: 0.98, 2**32: 1}
_MEASURES = "time   algbw   busbw  #wrong"


def validation_lines(fleet: Sequence[Records]) -> Iterator[str]:
    yield "cluster,node,test,started_at,passed,level,value,unit"
    for records in fleet:
        cluster = records.history.cluster
        for check in records.validations.checks:
            value = f"{check.tflops},TFLOPS" if check.tflops else ","
            yield (
                f'{cluster.name},"{host_list(cluster, check.node_ids)}",{check.test},'
                f"{timestamp(check.at)},{str(check.passed).lower()},{check.level},{value}"
            )


def sweep_lines(records: Records) -> list[str]:
    """Empty for a cluster of one rack."""
    history, rng, slow = records.history, records.stream("sweep noise"), _stragglers(records)
    return [
        line
        for number, pair in enumerate(_pairs(records))
        for line in _run(
            rng,
            history.cluster,
            pair,
            history.ends_at - SWEEP_S + number * RUN_S % SWEEP_S,
            max(slow.get(node_id, 1) for node_id in pair),
        )
    ]


def truth(fleet: Sequence[Records]) -> list[dict[str, object]]:
    return [_truth(records) for records in fleet]


def _truth(records: Records) -> dict[str, object]:
    nodes, validations = records.history.cluster.nodes, records.validations
    swept = {node_id for pair in _pairs(records) for node_id in pair}
    return {
        "cluster": records.history.cluster.name,
        "slow_in_pairs": {nodes[n].name: f for n, f in _stragglers(records).items() if n in swept},
        "forgotten_nodes": [nodes[node_id].name for node_id in sorted(validations.forgotten)],
        "caught": sum(not check.passed for check in validations.checks),
        "escapes": validations.escapes(),
    }


def _stragglers(records: Records) -> dict[int, float]:
    ends_at = records.history.ends_at
    return {
        node_id: slowdown.factor
        for slowdown in records.pace.slowdowns
        if slowdown.cause == "straggler"
        and slowdown.started_at <= ends_at - SWEEP_S < ends_at <= slowdown.ended_at
        for node_id in slowdown.node_ids
    }


def _pairs(records: Records) -> list[tuple[int, int]]:
    """Each chosen node meets sound ones of other racks."""
    history, rng, slow = records.history, records.stream("sweep"), _stragglers(records)
    nodes, span = history.cluster.nodes, (history.ends_at - SWEEP_S, history.ends_at - 1)
    up = [node_id for node_id in range(len(nodes)) if records.validations.is_up(node_id, *span)]
    sound = [node_id for node_id in up if node_id not in slow]
    sound = rng.sample(sound, min(SWEPT_NODES, len(sound)))
    pairs = []
    for node_id in [*sound, *(node_id for node_id in up if node_id in slow)]:
        others = [other for other in sound if nodes[other].rack is not nodes[node_id].rack]
        pairs += [(node_id, other) for other in rng.sample(others, min(PARTNERS, len(others)))]
    rng.shuffle(pairs)
    return pairs


def _run(
    rng: Random, cluster: Cluster, pair: tuple[int, int], at: int, slowdown: float
) -> Iterator[str]:
    gpus, platform = cluster.platform.gpus_per_node, cluster.platform.name
    yield timestamp(at)
    yield "# Collective test starting: alltoall_perf"
    yield f"# nThread 1 nGpus {gpus} minBytes {min(_SIZES)} maxBytes {max(_SIZES)} step: 2(factor)"
    yield "# Using devices"
    for position, node_id in enumerate(pair):
        pid = rng.randrange(1_000, 999_999)
        for gpu in range(gpus):
            yield (
                f"#  Rank {position * gpus + gpu:2} Group  0 Pid {pid:6} on "
                f"{cluster.nodes[node_id].name} device {gpu:2} [0000:{0x18 + 16 * gpu:02x}:00] "
                f"NVIDIA {_DEVICES[platform]}"
            )
    yield f"#       size         count      type   redop    root     {_MEASURES}     {_MEASURES}"
    peak = BUS_GB_S[platform] * rng.gauss(1, 0.02) / slowdown
    for size, share in _SIZES.items():
        busbw = peak * share
        algbw = busbw * 2 * gpus / (2 * gpus - 1)
        measures = f"{size / algbw / 1e3:7.0f}  {algbw:6.2f}  {busbw:6.2f}"
        leading = f"{size:12}  {size // (8 * gpus):12}     float    none      -1"
        yield f"{leading}  {measures}       0  {measures}     N/A"
    yield "# Out of bounds values : 0 OK"
    yield f"# Avg bus bandwidth    : {peak * sum(_SIZES.values()) / len(_SIZES):g}"
    yield "# Collective test concluded: alltoall_perf"
