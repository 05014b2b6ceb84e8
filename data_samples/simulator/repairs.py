"""The work done on failed nodes, and the serials of the parts that went in and out."""

from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import blake2b
from random import Random

from fleetgauge.data_samples.simulator.causes import draw_key
from fleetgauge.data_samples.simulator.clock import HOUR
from fleetgauge.data_samples.simulator.faults import Fault
from fleetgauge.data_samples.simulator.history import History
from fleetgauge.data_samples.simulator.maintenance import Maintenance

OUTCOME_WEIGHTS = {"replaced": 7, "reseated": 2, "no fault found": 1}
UNVALIDATED_SHARE = 0.05


@dataclass(frozen=True)
class Repair:
    fault: Fault
    supplier: str
    outcome: str
    serial_out: str  # of the part that failed, whether or not it was swapped
    serial_in: str
    started_at: int
    repaired_at: int
    validated_at: int | None  # None where the node was released unchecked
    released_at: int


class Parts:
    """Which part sits in which slot."""

    def __init__(self) -> None:
        self._swapped_at: dict[tuple[str, str, int], list[int]] = {}

    def serial(self, node: str, part: str, slot: int, at: int) -> str:
        swaps = sum(each <= at for each in self._swapped_at.get((node, part, slot), ()))
        digest = blake2b(f"{node}/{part}/{slot}/{swaps}".encode(), digest_size=8).digest()
        return f"16{int.from_bytes(digest) % 10**11:011}"

    def swap(self, node: str, part: str, slot: int, at: int) -> None:
        self._swapped_at.setdefault((node, part, slot), []).append(at)


def planned_swaps(history: History) -> Iterator[tuple[Maintenance, int]]:
    """The work that swapped a sound part, and when it was done."""
    for outage in history.outages:
        work = outage.origin
        if isinstance(work, Maintenance) and work.part and outage.ended_at < history.ends_at:
            yield work, outage.ended_at


def draw_repairs(rng: Random, history: History, parts: Parts) -> list[Repair]:
    """An outage of over an hour is a wait, the repair, the checks, and a wait for release."""
    for work, at in planned_swaps(history):
        parts.swap(history.cluster.nodes[work.node_id].name, work.part, 0, at)
    repairs = []
    for outage in history.outages:
        fault, span_s = outage.origin, outage.ended_at - outage.started_at
        if not (isinstance(fault, Fault) and fault.node and fault.cause.part and span_s > HOUR):
            continue
        checks_s = min(span_s // 4, int(2 * HOUR * rng.lognormvariate(0, 0.5)))
        release_s = min(span_s // 8, int(HOUR * rng.lognormvariate(-1, 1)))
        repaired_at = outage.ended_at - release_s - checks_s
        node = history.cluster.nodes[outage.node_id]
        if repaired_at >= history.ends_at or not node.in_service(outage.ended_at):
            continue
        slot = (fault.node, fault.cause.part, fault.gpu)
        outcome, serial_out = draw_key(rng, OUTCOME_WEIGHTS), parts.serial(*slot, repaired_at)
        if outcome == "replaced":
            parts.swap(*slot, repaired_at)
        is_validated = rng.random() >= UNVALIDATED_SHARE
        repairs.append(
            Repair(
                fault,
                node.rack.manufacturer,
                outcome,
                serial_out,
                parts.serial(*slot, repaired_at),
                outage.started_at,
                repaired_at,
                repaired_at + checks_s if is_validated else None,
                outage.ended_at,
            )
        )
    return sorted(repairs, key=lambda repair: repair.repaired_at)
