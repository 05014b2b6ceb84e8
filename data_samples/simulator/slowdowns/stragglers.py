"""Nodes that turn slow and log nothing. Some recover, and others stay slow to the end."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from fleetgauge.data_samples.simulator.clock import DAY
from fleetgauge.data_samples.simulator.history import History
from fleetgauge.data_samples.simulator.pace import FOREVER, Slowdown
from fleetgauge.data_samples.simulator.workload import PRETRAINING

if TYPE_CHECKING:
    from fleetgauge.data_samples.simulator.records import Records

# On smaller clusters, one straggler would be in most jobs.
FEWEST_NODES = 32
FACTOR = (1.3, 1.8)
LASTING_SHARE = 0.5
DAYS = (10, 40)


def slowdowns(records: "Records") -> Iterator[Slowdown]:
    history, rng = records.history, records.stream("stragglers")
    node_count = len(history.cluster.nodes)
    if node_count < FEWEST_NODES:
        return
    for node_id in rng.sample(_outside_pretraining(history), records.stragglers):
        in_service_from = history.cluster.nodes[node_id].rack.in_service_from
        started_at = max(in_service_from, rng.randrange(history.ends_at * 2 // 3))
        ended_at = started_at + rng.randint(*DAYS) * DAY
        is_lasting = rng.random() < LASTING_SHARE
        factor = round(rng.uniform(*FACTOR), 2)
        yield Slowdown(
            "straggler", factor, [node_id], started_at, FOREVER if is_lasting else ended_at
        )


def _outside_pretraining(history: History) -> list[int]:
    """The nodes that the run held least: its owners would not bear a slow one for weeks."""
    node_ids, attempts = range(len(history.cluster.nodes)), Counter[int]()
    for attempt in history.attempts:
        if attempt.submission.run.name == PRETRAINING:
            attempts.update(attempt.node_ids)
    most = sorted(attempts[each] for each in node_ids)[FEWEST_NODES - 1]
    return [each for each in node_ids if attempts[each] <= most]
