"""The versions that no table lists, from a nightly `clush -a nvidia-smi -i 0 --query-gpu=…`."""

from collections.abc import Iterator

from fleetgauge.data_samples.simulator.clock import DAY, HOUR, moment
from fleetgauge.data_samples.simulator.maintenance import Rollout
from fleetgauge.data_samples.simulator.records import Records

TAKEN_AT = 3 * HOUR


def unlisted(records: Records) -> list[Rollout]:
    return [each for each in records.history.rollouts if not each.is_listed]


def lines(records: Records) -> Iterator[str]:
    """A node that is out of service doesn't answer."""
    history, rollouts = records.history, unlisted(records)
    yield ", ".join(("timestamp", "index", *(f"{each.component}_version" for each in rollouts)))
    versions = [{each.component: each.baseline for each in rollouts} for _ in history.cluster.nodes]
    installs = [each for each in history.installs if each.component in versions[0]]
    installs.sort(key=lambda each: each.at, reverse=True)
    for at in range(TAKEN_AT, history.ends_at, DAY):
        while installs and installs[-1].at <= at:
            install = installs.pop()
            versions[install.node_id][install.component] = install.version
        out = {each.node_id for each in history.outages if each.started_at <= at < each.ended_at}
        stamp = f"{moment(at):%Y/%m/%d %H:%M:%S}.000"
        for node_id, node in enumerate(history.cluster.nodes):
            if node.in_service(at) and node_id not in out:
                yield f"{node.name}: {stamp}, 0, {', '.join(versions[node_id].values())}"
