"""How much longer than usual an attempt's steps take, from moment to moment."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import prod

from fleetgauge.data_samples.simulator.history import Attempt

FOREVER = 10**12


@dataclass(frozen=True, slots=True, eq=False)
class Slowdown:
    """Steps take `factor` times as long: those of `attempt`, or of any that holds one of the nodes.

    The slowest node sets a job's pace, so only its nodes' largest slowdown counts. Those on the
    attempt itself, such as its software or its placement, multiply.
    """

    cause: str
    factor: float
    node_ids: Sequence[int] = ()
    started_at: int = 0
    ended_at: int = FOREVER
    attempt: Attempt | None = None


class Pace:
    def __init__(self, slowdowns: Iterable[Slowdown] = ()) -> None:
        self.slowdowns = list(slowdowns)
        self._by_node: dict[int, list[Slowdown]] = defaultdict(list)
        self._by_attempt: dict[Attempt, list[Slowdown]] = defaultdict(list)
        self._met: dict[Attempt, list[Slowdown]] = {}
        for slowdown in self.slowdowns:
            if slowdown.attempt:
                self._by_attempt[slowdown.attempt].append(slowdown)
            for node_id in slowdown.node_ids:
                self._by_node[node_id].append(slowdown)

    def met_by(self, attempt: Attempt) -> list[Slowdown]:
        if attempt not in self._met:
            on_nodes = (d for node_id in attempt.node_ids for d in self._by_node.get(node_id, ()))
            self._met[attempt] = [
                slowdown
                for slowdown in dict.fromkeys((*self._by_attempt.get(attempt, ()), *on_nodes))
                if slowdown.started_at < (attempt.ended_at or FOREVER)
                and slowdown.ended_at > attempt.started_at
            ]
        return self._met[attempt]

    def at(self, attempt: Attempt, now: int) -> tuple[float, int]:
        """The factor on a step that starts now, and until when it holds."""
        met = self.met_by(attempt)
        active = [slowdown for slowdown in met if slowdown.started_at <= now < slowdown.ended_at]
        slowest = max((slowdown.factor for slowdown in active if not slowdown.attempt), default=1)
        changes = (
            at for slowdown in met for at in (slowdown.started_at, slowdown.ended_at) if at > now
        )
        factor = slowest * prod(slowdown.factor for slowdown in active if slowdown.attempt)
        return factor, min(changes, default=FOREVER)
