"""Probes of one tray's NVLinks and die-to-die channels on the last day, a few of them slow."""

from collections.abc import Iterator, Sequence
from itertools import product

from fleetgauge.data_samples.simulator.clock import DAY, timestamp
from fleetgauge.data_samples.simulator.fleet import GB200
from fleetgauge.data_samples.simulator.records import Records

LINKS_PER_GPU = 18
CHANNELS_PER_GPU = 8
LATENCY_SAMPLES = 120
BANDWIDTH_SAMPLES = 40
LATENCY_NS = 1_900
CHANNEL_GB_S = 620
SLOW_FACTOR = 1.35
SPIKE_FACTOR = 3
STRAY_SPIKE_SHARE = 0.002
TAIL_SPIKE_SHARE = 0.1

Probed = tuple[int, str, str]  # GPU, link, channel


def is_probed(fleet: Sequence[Records]) -> bool:
    return any(map(_node, fleet))


def lines(fleet: Sequence[Records]) -> Iterator[str]:
    yield "cluster,probed_at,node,gpu,link,channel,kind,value,unit"
    for records in filter(_node, fleet):
        rng, planted, node = records.stream("probes"), _planted(records), _node(records)
        history = records.history
        for probed in (*_links(), *_channels()):
            gpu, link, channel = probed
            place = f"{node},{gpu},{link},{channel}"
            count = BANDWIDTH_SAMPLES if channel else LATENCY_SAMPLES
            usual = rng.gauss(1, 0.015) * (SLOW_FACTOR if planted.get(probed) == "slow" else 1)
            spikes = TAIL_SPIKE_SHARE if planted.get(probed) == "slow tail" else STRAY_SPIKE_SHARE
            for at in range(history.ends_at - DAY, history.ends_at, DAY // count):
                time = usual * rng.lognormvariate(0, 0.03)
                time *= SPIKE_FACTOR if rng.random() < spikes else 1
                measured = (
                    f"chiplet,{CHANNEL_GB_S / time:.1f},GB/s"
                    if channel
                    else f"nvlink,{LATENCY_NS * time:.0f},ns"
                )
                yield f"{history.cluster.name},{timestamp(at)},{place},{measured}"


def truth(fleet: Sequence[Records]) -> list[dict[str, object]]:
    return [
        {"node": _node(records), "gpu": gpu, "link": link, "channel": channel or None, "state": s}
        for records in filter(_node, fleet)
        for (gpu, link, channel), s in _planted(records).items()
    ]


def _node(records: Records) -> str | None:
    history = records.history
    if history.cluster.platform is not GB200:
        return None
    span = (history.ends_at - DAY, history.ends_at - 1)
    nodes = enumerate(history.cluster.nodes)
    return next((n.name for at, n in nodes if records.validations.is_up(at, *span)), None)


def _links() -> list[Probed]:
    return [(g, str(n), "") for g, n in product(range(GB200.gpus_per_node), range(LINKS_PER_GPU))]


def _channels() -> list[Probed]:
    every = product(range(GB200.gpus_per_node), range(CHANNELS_PER_GPU))
    return [(gpu, "die0-die1", str(channel)) for gpu, channel in every]


def _planted(records: Records) -> dict[Probed, str]:
    rng = records.stream("slow links")
    links = zip(rng.sample(_links(), 4), ("slow", "slow", "slow tail", "slow tail"), strict=True)
    return {**dict(links), rng.choice(_channels()): "slow"}
