"""Simulated fleets for the spares planner: a year of records, and the decades that would follow.

None of the planner's code is used. Times are in days.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.random import Generator
from numpy.typing import NDArray

Array = NDArray[Any]
Curve = Callable[[Array], Array]
DAYS = 365
FAULTS_PER_NODE_DAY = 8 * 24 / 50_000
REPAIR_DAYS = 3
RACK_NODES, POD_NODES = 16, 128
_LATER_DAYS = 12_000


def step(day: float, before: float, after: float) -> Curve:
    return lambda days: np.where(days < day, before, after)


def line(first: float, last: float) -> Curve:
    return lambda days: first + (last - first) * days / DAYS


def level(days: Array) -> Array:
    return np.ones(len(days))


@dataclass(frozen=True)
class Shared:
    nodes: int
    per_year: float
    hours: float
    seen: int | None = None
    """How many the year holds, where that is not left to chance."""


@dataclass(frozen=True)
class Habits:
    nodes: int = 1024
    rate: Curve = level
    """By day, the faults as a multiple of the usual. Its last value holds from then on."""
    repair: Curve = level
    has_long_repairs: bool = False
    """Lognormal, with one in seventy over a month, and not exponential."""
    storms_per_year: float = 0
    """Each triples the faults for ten days on average."""
    ends_in_storm: bool = False
    shared: tuple[Shared, ...] = ()
    listed_as: Literal["nodes", "nodes without a topology", "racks"] = "nodes"
    joins: tuple[float, ...] = (0,)
    """The days on which equal parts of the fleet enter service."""
    bring_up: float = 1
    """Faults in a node's first 30 days, as a multiple."""
    halved_on: float | None = None
    scrapped_on: tuple[float, ...] = ()
    tickets_closed_on: float | None = None
    flapping_links: int = 0
    drains: str | None = None
    """The reason for which an eighth of the fleet is drained for three days, four times."""


@dataclass(frozen=True)
class Fleet:
    inventory: pd.DataFrame
    faults: pd.DataFrame
    later_down: Array = field(repr=False)
    """Nodes down at random later moments, if the present goes on and losses are replaced."""

    def cover(self, spares: int) -> float:
        return float((self.later_down <= spares).mean())

    def need(self, target: float) -> int:
        return int(np.quantile(self.later_down, target, method="inverted_cdf"))


def draw(habits: Habits, rng: Generator) -> Fleet:
    number = np.arange(habits.nodes)
    joined = np.array(habits.joins, float)[number * len(habits.joins) // habits.nodes]
    left = np.where(number % (2 * RACK_NODES) < RACK_NODES, np.nan, habits.halved_on or np.nan)
    inventory = pd.DataFrame(
        {"node": _names(number), "gpus": 8, "in_service_from": joined, "in_service_to": left}
    )
    if habits.listed_as != "nodes without a topology":
        inventory["rack"] = [f"r{n // RACK_NODES}" for n in number]
        inventory["pod"] = [f"p{n // POD_NODES}" for n in number]
    inventory.loc[joined == 0, "in_service_from"] = np.nan

    own = _own_faults(habits, rng, DAYS, joined)
    lost = rng.choice(habits.nodes, len(habits.scrapped_on), replace=False)
    left[lost] = habits.scrapped_on
    own = own[~(own["ended_at"] > left[own["number"]])]
    parts = [
        own.assign(description="GPU has fallen off the bus"),
        _spans(lost, left[lost], habits.tickets_closed_on or np.inf, "GPU baseboard failed"),
        *_shared_faults(habits, rng, DAYS, habits.listed_as == "racks"),
        *_flaps(habits, rng, DAYS),
    ]
    if habits.drains:
        for day in rng.uniform(0, DAYS - 3, 4):
            drained = rng.choice(habits.nodes, habits.nodes // 8, replace=False)
            parts.append(_spans(drained, day, day + 3, habits.drains))
    # These two fix the first and the last day of the records.
    parts.append(_spans(np.array([0, 1]), [0.01, DAYS - 0.02], [0.02, DAYS - 0.01], "GPU fault"))
    faults = pd.concat(parts, ignore_index=True)
    faults["node"] = np.where(faults["number"] < 0, None, _names(faults["number"].to_numpy()))
    faults["ended_at"] = faults["ended_at"].where(faults["ended_at"] < DAYS)
    kept = habits.nodes // (2 if habits.halved_on else 1) - len(lost)
    return Fleet(inventory, faults.drop(columns="number"), _later_down(habits, rng, kept))


def _later_down(habits: Habits, rng: Generator, nodes: int) -> Array:
    rate, repair = (curve(np.array([DAYS]))[0] for curve in (habits.rate, habits.repair))
    present = replace(
        habits,
        nodes=nodes,
        rate=step(0, rate, rate),
        repair=step(0, repair, repair),
        ends_in_storm=False,
        bring_up=1,
        shared=tuple(replace(each, seen=None) for each in habits.shared),
    )
    own = _own_faults(present, rng, _LATER_DAYS, np.zeros(nodes))
    shared = _shared_faults(present, rng, _LATER_DAYS, by_rack=False)
    spans = pd.concat([own, *shared, *_flaps(present, rng, _LATER_DAYS)])
    moments = np.linspace(DAYS, _LATER_DAYS, 40_000)
    began, ended = (np.sort(spans[c]).searchsorted(moments) for c in ("started_at", "ended_at"))
    return np.minimum(began - ended, nodes)


def _own_faults(habits: Habits, rng: Generator, days: int, joined: Array) -> pd.DataFrame:
    by_day = habits.rate(np.arange(days) + 0.5).astype(float)
    storms = rng.uniform(-30, days, rng.poisson(habits.storms_per_year * (days + 30) / 365))
    is_stormy = np.zeros(days, bool)
    for first, last in zip(storms, storms + rng.exponential(10, len(storms)), strict=True):
        is_stormy[max(round(first), 0) : max(round(last), 0)] = True
    if habits.ends_in_storm:
        is_stormy[-rng.integers(2, 20) :] = True
    by_day *= np.where(is_stormy, 3, 1) * habits.bring_up * len(joined) * FAULTS_PER_NODE_DAY
    start = np.repeat(np.arange(days), rng.poisson(by_day)).astype(float)
    start += rng.random(len(start))
    number = rng.integers(len(joined), size=len(start))
    age = start - joined[number]
    is_kept = (age >= 0) & ((age < 30) | (rng.random(len(age)) < 1 / habits.bring_up))
    start, number = start[is_kept], number[is_kept]
    if habits.has_long_repairs:
        length = rng.lognormal(-(1.4**2) / 2, 1.4, len(start))
    else:
        length = rng.exponential(1, len(start))
    end = start + length * REPAIR_DAYS * habits.repair(start)
    faults = _spans(number, start, end, "").sort_values(["number", "started_at"])
    # A node that is down can't fail.
    back = faults.groupby("number")["ended_at"].cummax().groupby(faults["number"]).shift()
    return faults[~(faults["started_at"] < back)]


def _shared_faults(habits: Habits, rng: Generator, days: int, by_rack: bool) -> list[pd.DataFrame]:
    parts = []
    for kind in habits.shared:
        count = rng.poisson(kind.per_year * days / 365) if kind.seen is None else kind.seen
        start = rng.uniform(0, days - kind.hours / 24, count)
        place = rng.integers(habits.nodes // kind.nodes, size=count)
        end, cause = start + kind.hours / 24, "CDU pump failure"
        if by_rack:
            each = kind.nodes // RACK_NODES
            racks = [f"r{n * each + k}" for n in place for k in range(each)]
            spans = _spans(np.full(len(racks), -1), start.repeat(each), end.repeat(each), cause)
            parts.append(spans.assign(rack=racks))
        else:
            number = np.add.outer(place * kind.nodes, np.arange(kind.nodes)).ravel()
            # Each node is drained when a check next finds it.
            found = start.repeat(kind.nodes) + rng.uniform(0, 3 / 1440, len(number))
            parts.append(_spans(number, found, end.repeat(kind.nodes), cause))
    return parts


def _flaps(habits: Habits, rng: Generator, days: int) -> list[pd.DataFrame]:
    """A health check drains and resumes a node 40 times in eight hours."""
    count = habits.flapping_links * days // DAYS
    start = np.add.outer(rng.uniform(0, days - 1, count), np.arange(40) / 120).ravel()
    number = rng.integers(habits.nodes, size=count).repeat(40)
    return [_spans(number, start, start + 5 / 1440, "NHC: IB link down")] if count else []


def _spans(number: Array, start: Any, end: Any, description: str) -> pd.DataFrame:
    spans = pd.DataFrame({"number": number, "started_at": start, "ended_at": end})
    return spans.astype({"started_at": float, "ended_at": float}).assign(description=description)


def _names(number: Array) -> list[str]:
    return [f"n{n:04}" for n in number]


def _decaying(rng: Generator) -> Curve:
    days = rng.uniform(10, 30)
    return lambda day: 1 + 7 * np.exp(-day / days)


def _burst(rng: Generator) -> Habits:
    return Habits(storms_per_year=rng.uniform(4, 8))


_POD = Shared(POD_NODES, 6, 48)
HABITS: dict[str, Callable[[Generator], Habits]] = {
    "none": lambda _: Habits(),
    "some repairs take months": lambda _: Habits(has_long_repairs=True),
    "bring-up": lambda r: Habits(rate=step(r.uniform(20, 90), r.uniform(3, 8), 1)),
    "bring-up that fades": lambda r: Habits(rate=_decaying(r), has_long_repairs=True),
    "fleet-wide fix": lambda r: Habits(rate=step(r.uniform(120, 330), r.uniform(2, 4), 1)),
    "turn for the worse": lambda r: Habits(rate=step(r.uniform(90, 300), 1, r.uniform(1.5, 3))),
    "turn for the worse in the last month": lambda r: Habits(
        rate=step(r.uniform(335, 355), 1, r.uniform(2, 3))
    ),
    "repairs get slower": lambda r: Habits(repair=step(r.uniform(120, 320), 1, r.uniform(2, 3))),
    "repairs get quicker": lambda r: Habits(repair=step(r.uniform(120, 320), r.uniform(2, 4), 1)),
    "drift up": lambda r: Habits(rate=line(1, r.uniform(1.5, 3))),
    "drift down": lambda r: Habits(rate=line(r.uniform(1.5, 3), 1)),
    "bursts that end": _burst,
    "a burst under way": lambda r: replace(_burst(r), ends_in_storm=True),
    "growing fleet, each batch with a bring-up": lambda r: Habits(
        joins=(0, *np.sort(r.uniform(40, 320, 3))), bring_up=5
    ),
    "shrinking fleet": lambda r: Habits(halved_on=r.uniform(100, 350)),
    "rack outages": lambda _: Habits(shared=(Shared(RACK_NODES, 30, 24),)),
    "pod outages": lambda _: Habits(shared=(_POD,)),
    "pod outages, no topology": lambda _: Habits(
        shared=(_POD,), listed_as="nodes without a topology"
    ),
    "pod outages, listed by rack": lambda _: Habits(shared=(_POD,), listed_as="racks"),
    "a pod outage a year": lambda _: Habits(shared=(Shared(POD_NODES, 1, 48),)),
    "a site outage": lambda _: Habits(shared=(Shared(1024, 1, 12, seen=1),)),
    "scrapped nodes, tickets open": lambda r: Habits(scrapped_on=tuple(r.uniform(0, DAYS, 12))),
    "scrapped nodes beside long repairs": lambda r: Habits(
        scrapped_on=tuple(r.uniform(0, DAYS, 12)), has_long_repairs=True
    ),
    "scrapped nodes, tickets closed in bulk": lambda r: Habits(
        scrapped_on=tuple(r.uniform(0, 200, 10)), tickets_closed_on=r.uniform(300, 360)
    ),
    "flapping links": lambda _: Habits(flapping_links=30),
    "a recall": lambda _: Habits(drains="PSU recall"),
    "administrators' drains": lambda _: Habits(drains="moving to k8s pool"),
    "bring-up, pod outages and scrapped nodes": lambda r: Habits(
        rate=step(45, 5, 1), shared=(_POD,), scrapped_on=tuple(r.uniform(0, 300, 8))
    ),
}
