"""Memory that warns before it fails, memory that only seems to, and GPUs that are due for return.

It is drawn after the history and changes nothing in it. Like an export that keeps only changes,
the file has a series only around the days that it moves, and on the last. On that day, every GPU's
remap failure flag is read too.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import log
from uuid import NAMESPACE_OID, uuid5

from fleetgauge.data_samples.simulator.clock import DAY, MINUTE, arrivals, timestamp
from fleetgauge.data_samples.simulator.records import Records

WARNED_SHARE = 0.6
MEDIAN_DECLINE_DAYS = 9
FALSE_DECLINES_PER_DECLINE = 0.5
PART_DAYS_PER_BURST = 10_000
PART_DAYS_PER_REMAP = 40_000
STUCK_BIT_SHARE = 0.002
GPUS_PER_QUIET_RETURN = 3_000
READ_AT = DAY - 10 * MINUTE

_CORRECTED = {"gpu": "DCGM_FI_DEV_ECC_SBE_AGG_TOTAL", "dimm": "node_edac_correctable_errors_total"}
_REMAPPED = "DCGM_FI_DEV_CORRECTABLE_REMAPPED_ROWS"
_PENDING = "DCGM_FI_DEV_ROW_REMAP_PENDING"
_FAILED = "DCGM_FI_DEV_ROW_REMAP_FAILURE"
_SRAM = "DCGM_FI_DEV_THRESHOLD_SRM"
_KINDS = {"hbm": "gpu", "host_memory": "dimm"}

# A node's id, "gpu" or "dimm", and the GPU's index. EDAC counts a host's modules together.
Place = tuple[int, str, int]


@dataclass(frozen=True)
class _Decline:
    place: Place
    ends_at: int
    is_fatal: bool


class Memory:
    """One cluster's memory errors. `_steps` holds what each part's metrics gain at each moment."""

    def __init__(self, records: Records) -> None:
        self._records, self._rng = records, records.stream("memory")
        self._history, self._nodes = records.history, records.history.cluster.nodes
        self._days = self._history.ends_at // DAY
        self._places = [
            (node_id, kind, slot)
            for node_id in range(len(self._nodes))
            for kind, slots in (("gpu", self._history.cluster.platform.gpus_per_node), ("dimm", 1))
            for slot in range(slots)
        ]
        self._steps: dict[Place, dict[tuple[str, str], Counter[int]]] = {}
        self._reboots: dict[int, list[int]] = defaultdict(list)
        for outage in self._history.outages:
            self._reboots[outage.node_id].append(outage.ended_at)
        self._dimm_swaps: dict[int, list[int]] = defaultdict(list)
        for repair in records.repairs:
            if repair.fault.cause.part == "dimm" and repair.outcome == "replaced":
                self._dimm_swaps[repair.fault.node_ids[0]].append(repair.repaired_at)
        self._declines = list(self._draw_declines())
        for decline in self._declines:
            self._decline(decline)
        self._draw_harmless()
        self._draw_returns()

    def _part(self, place: Place, at: int) -> str:
        node_id, kind, slot = place
        if kind == "dimm":
            return str(sum(each <= at for each in self._dimm_swaps.get(node_id, ())))
        return self._records.parts.serial(self._nodes[node_id].name, kind, slot, at)

    def _add(self, place: Place, metric: str, at: int, amount: int) -> None:
        if at >= 0 and amount:
            key = (self._part(place, at), metric)
            self._steps.setdefault(place, {}).setdefault(key, Counter())[at] += amount

    def _remap(self, place: Place, at: int) -> None:
        if place[1] == "gpu" and at >= 0:
            self._add(place, _REMAPPED, at, 1)
            self._add(place, _PENDING, at, 1)
            # Whoever runs the fleet resets it within days, if nothing else does.
            reboots = (each for each in self._reboots[place[0]] if each > at)
            reset_at = min(at + self._rng.randint(1, 3 * DAY), next(reboots, at + 3 * DAY))
            if self._part(place, reset_at) == self._part(place, at):
                self._add(place, _PENDING, reset_at, -1)

    def _draw_declines(self) -> Iterator[_Decline]:
        rng, ends_at = self._rng, self._history.ends_at
        warned: Counter[str] = Counter()
        for fault in self._history.faults:
            kind = _KINDS.get(fault.cause.failure_class)
            if kind and fault.node and rng.random() < WARNED_SHARE:
                warned[kind] += 1
                yield _Decline(
                    (fault.node_ids[0], kind, fault.gpu * (kind == "gpu")), fault.at, True
                )
        for kind, count in warned.items():
            places = [place for place in self._places if place[1] == kind]
            for at in arrivals(rng, count * FALSE_DECLINES_PER_DECLINE, 0, ends_at):
                yield _Decline(rng.choice(places), at, False)
            # Some are under way when the records end.
            for at in arrivals(rng, count * 30 / self._days, ends_at, ends_at + 30 * DAY):
                yield _Decline(rng.choice(places), at, False)

    def _decline(self, decline: _Decline) -> None:
        """Errors grow from a few a day to hundreds or more. A false one looks just the same."""
        rng, place = self._rng, decline.place
        days = max(1, round(rng.lognormvariate(log(MEDIAN_DECLINE_DAYS), 0.6)))
        first, last = rng.uniform(0, log(10)), rng.uniform(log(100), log(20_000))
        for day in range(days):
            at = decline.ends_at - (days - day) * DAY + rng.randrange(DAY)
            if self._part(place, at) == self._part(place, decline.ends_at):
                if rng.random() < 0.85:
                    errors = rng.lognormvariate(first + (last - first) * (day + 1) / days, 0.7)
                    self._add(place, _CORRECTED[place[1]], at, round(errors))
                if rng.random() < 0.12:
                    self._remap(place, at)

    def _draw_harmless(self) -> None:
        rng, places, ends_at = self._rng, self._places, self._history.ends_at
        for at in arrivals(rng, len(places) * self._days / PART_DAYS_PER_BURST, 0, ends_at):
            place = rng.choice(places)
            self._add(place, _CORRECTED[place[1]], at, round(rng.lognormvariate(2, 2)))
        for at in arrivals(rng, len(places) * self._days / PART_DAYS_PER_REMAP, 0, ends_at):
            self._remap(rng.choice(places), at)
        for place in rng.sample(places, round(len(places) * STUCK_BIT_SHARE)):
            usual, share_of_days = rng.uniform(0, log(200)), rng.uniform(0.2, 1)
            for day in range(self._days):
                if rng.random() < share_of_days and self._part(place, day * DAY) == self._part(
                    place, 0
                ):
                    errors = round(rng.lognormvariate(usual, 0.4))
                    self._add(place, _CORRECTED[place[1]], day * DAY, errors)

    def _draw_returns(self) -> None:
        for fault in self._history.faults:
            if fault.cause.name == "remap_failure":
                self._add((fault.node_ids[0], "gpu", fault.gpu), _FAILED, fault.at, 1)
        gpus = [place for place in self._places if place[1] == "gpu"]
        for place in self._rng.sample(gpus, round(len(gpus) / GPUS_PER_QUIET_RETURN)):
            at = self._rng.randrange(self._history.ends_at)
            self._add(place, self._rng.choice((_FAILED, _SRAM)), at, 1)

    def _value(self, place: Place, metric: str, at: int) -> int:
        steps = self._steps.get(place, {}).get((self._part(place, at), metric), Counter())
        total = sum(amount for step_at, amount in steps.items() if step_at <= at)
        return min(total, 1) if metric in (_PENDING, _FAILED, _SRAM) else total

    def _name(self, place: Place, at: int) -> str:
        return f"GPU-{uuid5(NAMESPACE_OID, self._part(place, at))}" if place[1] == "gpu" else ""

    def lines(self) -> Iterator[str]:
        cluster, last_day = self._history.cluster.name, self._days - 1
        times = [timestamp(day * DAY + READ_AT) for day in range(self._days)]
        for place in self._places:
            node, steps = self._nodes[place[0]], self._steps.get(place, {})
            due = {(last_day, _FAILED)} if place[1] == "gpu" else set()
            for (_, metric), moves in steps.items():
                days = {(at + DAY - READ_AT - 1) // DAY for at in moves}
                due |= {(day, metric) for day in (*days, *(each - 1 for each in days), last_day)}
            for day, metric in sorted(due):
                at = day * DAY + READ_AT
                if 0 <= day <= last_day and node.in_service(at):
                    name = self._name(place, at)
                    value = self._value(place, metric, at) if steps else 0
                    yield f"{cluster},{times[day]},{node.name},{name},{metric},{value}"

    def truth(self) -> Iterator[dict[str, object]]:
        last_read_at = self._history.ends_at - DAY + READ_AT
        for decline in self._declines:
            state = "fails" if decline.is_fatal else "recovers"
            is_past = decline.ends_at < self._history.ends_at
            yield self._entry(decline.place, state if is_past else "declining", decline.ends_at)
        for place in self._steps:
            for metric, state in ((_FAILED, "return"), (_SRAM, "return"), (_PENDING, "reset")):
                is_in = self._nodes[place[0]].in_service(last_read_at)
                if is_in and self._value(place, metric, last_read_at):
                    yield self._entry(place, state, last_read_at)

    def _entry(self, place: Place, state: str, at: int) -> dict[str, object]:
        node, gpu = self._nodes[place[0]].name, self._name(place, at) or None
        return {"node": node, "gpu": gpu, "state": state, "at": timestamp(at)}


def lines(fleet: Sequence[Records]) -> Iterator[str]:
    yield "cluster,ts,node,gpu,metric,value"
    for records in fleet:
        yield from Memory(records).lines()


def truth(fleet: Sequence[Records]) -> list[dict[str, object]]:
    return [entry for records in fleet for entry in Memory(records).truth()]
