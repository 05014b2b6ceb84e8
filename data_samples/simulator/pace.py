"""How much longer than usual an attempt's steps take, from moment to moment."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import prod

from fleetgauge.data_samples.simulator.history import Attempt

FOREVER = 10**12


@dataclass(frozen=True, slots=True, eq=False)
class Drag:
    """Steps take `factor` times as long: those of `attempt`, or of any that holds one of the nodes.

    The slowest node sets a job's pace, so only the largest drag on its nodes counts. Those on the
    attempt itself, such as its software or its placement, multiply.
    """

    cause: str
    factor: float
    node_ids: Sequence[int] = ()
    started_at: int = 0
    ended_at: int = FOREVER
    attempt: Attempt | None = None


class Pace:
    def __init__(self, drags: Iterable[Drag] = ()) -> None:
        self.drags = list(drags)
        self._by_node: dict[int, list[Drag]] = defaultdict(list)
        self._by_attempt: dict[Attempt, list[Drag]] = defaultdict(list)
        self._met: dict[Attempt, list[Drag]] = {}
        for drag in self.drags:
            if drag.attempt:
                self._by_attempt[drag.attempt].append(drag)
            for node_id in drag.node_ids:
                self._by_node[node_id].append(drag)

    def met_by(self, attempt: Attempt) -> list[Drag]:
        if attempt not in self._met:
            on_nodes = (d for node_id in attempt.node_ids for d in self._by_node.get(node_id, ()))
            self._met[attempt] = [
                drag
                for drag in dict.fromkeys((*self._by_attempt.get(attempt, ()), *on_nodes))
                if drag.started_at < (attempt.ended_at or FOREVER)
                and drag.ended_at > attempt.started_at
            ]
        return self._met[attempt]

    def at(self, attempt: Attempt, now: int) -> tuple[float, int]:
        """The factor on a step that starts now, and until when it holds."""
        met = self.met_by(attempt)
        active = [drag for drag in met if drag.started_at <= now < drag.ended_at]
        slowest = max((drag.factor for drag in active if not drag.attempt), default=1)
        changes = (at for drag in met for at in (drag.started_at, drag.ended_at) if at > now)
        factor = slowest * prod(drag.factor for drag in active if drag.attempt)
        return factor, min(changes, default=FOREVER)
