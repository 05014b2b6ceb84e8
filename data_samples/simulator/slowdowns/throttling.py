"""GPUs that a lowered power limit, a power brake or heat holds back for some hours."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from fleetgauge.data_samples.simulator.clock import DAY, HOUR, MINUTE
from fleetgauge.data_samples.simulator.history import Attempt, History
from fleetgauge.data_samples.simulator.pace import FOREVER, Slowdown

if TYPE_CHECKING:
    from fleetgauge.data_samples.simulator.records import Records

FEWEST_NODES = 32
CLOCK_SHARES = {"power_cap": 0.7, "thermal": 0.6, "power_brake": 0.25}
HOURS = {"power_cap": 5, "thermal": 4, "power_brake": 2}
LAST_READING_S = 23 * HOUR


@dataclass(frozen=True)
class Episode:
    """It is over within its day, unless it lasts to the end. Heat takes one GPU of the node."""

    cause: str
    node_id: int
    gpus: range
    started_at: int
    ended_at: int
    attempt: Attempt | None

    @property
    def day(self) -> int:
        return self.started_at // DAY


def slowdowns(records: "Records") -> Iterator[Slowdown]:
    for each in episodes(records):
        factor = 1 / CLOCK_SHARES[each.cause]
        yield Slowdown(each.cause, factor, [each.node_id], each.started_at, each.ended_at)


def episodes(records: "Records") -> list[Episode]:
    """One of each cause, each under a logged run of its own, and a brake that is still on."""
    history, rng = records.history, records.stream("throttling")
    if len(history.cluster.nodes) < FEWEST_NODES:
        return []
    gpus = range(history.cluster.platform.gpus_per_node)
    hosts = [each for each in history.attempts if each.submission.run.is_logged]
    hosts = [each for each in hosts if _first_quiet_start(history, each) is not None]
    found: list[Episode] = []
    for cause, attempt in zip(HOURS, rng.sample(hosts, min(len(hosts), len(HOURS))), strict=False):
        at = _first_quiet_start(history, attempt) or 0
        free = sorted(set(attempt.node_ids) - {each.node_id for each in found})
        its_gpus = gpus[-1:] if cause == "thermal" else gpus
        ended_at = at + HOURS[cause] * HOUR
        found.append(Episode(cause, rng.choice(free), its_gpus, at, ended_at, attempt))
    at = history.ends_at - DAY + LAST_READING_S - 90 * MINUTE
    working = {node for each in history.attempts if each.ended_at is None for node in each.node_ids}
    working -= {each.node_id for each in found}
    working -= {each.node_id for each in history.outages if each.ended_at > at - DAY}
    if working and not history.cluster.platform.rack_is_domain:
        found.append(Episode("power_brake", rng.choice(sorted(working)), gpus, at, FOREVER, None))
    return found


def _first_quiet_start(history: History, attempt: Attempt) -> int | None:
    """Between the day's first and last readings, in a job that mostly runs at its usual pace."""
    longest_s, ended_at = max(HOURS.values()) * HOUR, attempt.ended_at or history.ends_at
    at = (attempt.started_at // HOUR + 1) * HOUR + 30 * MINUTE
    if at % DAY + longest_s > LAST_READING_S:
        at = (at // DAY + 1) * DAY + 30 * MINUTE
    fits = at + longest_s < ended_at and ended_at - attempt.started_at > 3 * longest_s
    return at if fits and not attempt.pauses else None
