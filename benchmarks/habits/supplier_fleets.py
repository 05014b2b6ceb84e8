"""Invented fleets of two suppliers, Acme and Bolt, each with one habit and a known truth."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from benchmarks.habits.tables import FIRST_DAY, Tables
from fleetgauge.analytics.survival.spells import Array, complete

DAYS, FAULTS_PER_DAY, REPAIR_DAYS, REFAIL_DAYS = 330, 8 * 24 / 50_000, 3, 7
FAULT = "GPU has fallen off the bus"
Curve = Callable[[Array], Array]


def level(days: Array) -> Array:
    return np.ones_like(days)


def step(day: float, before: float, after: float) -> Curve:
    return lambda days: np.where(days < day, before, after)


def power_law(shape: float) -> Curve:
    return lambda days: shape * (np.maximum(days, 0.2) / DAYS) ** (shape - 1)


def fading(days: Array) -> Array:
    return 1 + 4 * np.exp(-days / 25)


def drift(yearly: float) -> Curve:
    return lambda days: yearly ** ((days - DAYS / 2) / 365)


@dataclass(frozen=True)
class Habit:
    by_date: Curve = level
    by_age: Curve = level
    ageing: str | None = None
    """What `by_age` should be called."""
    acme: tuple[float, float] = (0, 0)
    bolt: tuple[float, float] = (150, 150)
    """The first and last day on which a supplier's nodes arrive."""
    unlike_nodes: float = 0.0
    unlike_racks: float = 0.0
    """The variance of a node's, or a rack's, proneness to fail."""
    repeats: float = 0.0
    """The chance that a repair doesn't hold."""
    swaps: float = 0.0
    """The chance that a repair swaps the tray."""
    second_cluster: Curve | None = None
    """The calendar of a cluster that has a fifth of Acme's nodes and four fifths of Bolt's."""
    second_from_day: float = 0
    """When that cluster's records begin."""
    extra: str | None = None
    """Records on top of the faults, all of Acme's nodes: see `Fleet.add_to`."""


FIX, TURN, ROUGH_START = step(150, 2, 1), step(150, 1, 2), step(45, 5, 1)
TOGETHER, STAGGERED = {"bolt": (0, 0)}, {"acme": (-200, 150), "bolt": (-50, 280)}
YOUNG = {"by_age": power_law(0.6), "ageing": "infant_mortality"}
WORN = {"by_age": power_law(2), "ageing": "wear_out"}
HABITS = {
    "none: both arrive together": Habit(**TOGETHER),
    "Bolt arrives later": Habit(),
    "a fix as Bolt arrives": Habit(FIX),
    "a turn for the worse as Bolt arrives": Habit(TURN),
    "one cohort, and a turn for the worse": Habit(step(180, 1, 2), **TOGETHER),
    "the fleet's bring-up, and Bolt arrives late": Habit(ROUGH_START, bolt=(290, 290)),
    "each delivery's bring-up": Habit(by_age=ROUGH_START, ageing="infant_mortality"),
    "each delivery's bring-up fades": Habit(by_age=fading, ageing="infant_mortality"),
    "infant mortality": Habit(**YOUNG),
    "infant mortality and a fix": Habit(FIX, **YOUNG),
    "infant mortality and a turn for the worse": Habit(TURN, **YOUNG),
    "wear-out": Habit(**WORN),
    "a drifting calendar": Habit(drift(3)),
    "staggered deliveries and a drifting calendar": Habit(drift(3), **STAGGERED),
    "staggered deliveries, wear-out and a fix": Habit(FIX, **STAGGERED, **WORN),
    "repeat offenders and hot racks": Habit(FIX, unlike_nodes=1, unlike_racks=0.3),
    "clusters with their own calendars and dates": Habit(
        FIX, second_cluster=step(200, 1, 3), second_from_day=100, **TOGETHER
    ),
    "chains of repeats, and swapped trays": Habit(FIX, repeats=0.35, swaps=0.5),
    "pod-wide outages in Acme's pod": Habit(extra="pod outages", **TOGETHER),
    "flapping links on Acme's nodes": Habit(extra="flaps", **TOGETHER),
    "Acme's scrapped nodes keep open tickets": Habit(extra="scrapped", **TOGETHER),
    "Acme's trays are recalled": Habit(FIX, extra="recall", **TOGETHER),
}


def _records(node: ArrayLike, start: ArrayLike, end: ArrayLike, text: str) -> pd.DataFrame:
    return pd.DataFrame({"node": node, "started_at": start, "ended_at": end, "description": text})


class Fleet:
    """Half the nodes are each supplier's. `acme` and `bolt` multiply their rates."""

    def __init__(
        self, habit: Habit, seed: int, nodes: int = 1200, acme: float = 1, bolt: float = 1
    ) -> None:
        self.habit, self._random = habit, np.random.default_rng(seed)
        random, number = self._random, np.arange(nodes)
        self.is_bolt, self.rack = number >= nodes // 2, number // 12
        racks = self.rack[-1] + 1
        first, last = np.where(self.is_bolt[:, None], habit.bolt, habit.acme).T
        self.born = np.floor(first + (last - first) * random.random(racks)[self.rack])
        self.is_second = ((self.rack % 5 == 0) != self.is_bolt) & bool(habit.second_cluster)
        self.watched = np.maximum(self.born, habit.second_from_day * self.is_second)
        prone = FAULTS_PER_DAY * np.where(self.is_bolt, bolt, acme)
        for variance, unit in ((habit.unlike_nodes, number), (habit.unlike_racks, self.rack)):
            if variance:
                prone = prone * random.gamma(1 / variance, variance, nodes)[unit]
        self.faults = self._faults(prone)

    def _faults(self, prone: Array) -> pd.DataFrame:
        """By thinning: each round tries one more moment for every node."""
        habit, random, days = self.habit, self._random, np.arange(0.0, DAYS)
        second = habit.second_cluster or habit.by_date
        most = max(habit.by_date(days).max(), second(days).max())
        most *= habit.by_age(np.arange(0.0, DAYS - self.born.min() + 1)).max()
        now, born, found = self.watched.astype(float), self.born.copy(), []
        node, is_repeat = np.arange(len(now)), np.zeros(len(now), bool)
        while len(node):
            wait = np.where(is_repeat, 1.5, 1 / (most * prone[node] + 1e-12))
            now[node] += random.exponential(wait)
            node, is_repeat = node[now[node] < DAYS], is_repeat[now[node] < DAYS]
            at = now[node]
            by_date = np.where(self.is_second[node], second(at), habit.by_date(at))
            chance = by_date * habit.by_age(at - born[node]) / most
            fails = is_repeat | (random.random(len(node)) < chance)
            back = at + 0.1 + random.exponential(REPAIR_DAYS, len(node))
            is_swapped = fails & (random.random(len(node)) < habit.swaps) & (back < DAYS)
            found.append(np.column_stack([node, at, back, is_swapped])[fails])
            now[node[fails]], born[node[is_swapped]] = back[fails], back[is_swapped]
            is_repeat = fails & (random.random(len(node)) < habit.repeats)
        faults = pd.DataFrame(np.vstack(found), columns=["node", "at", "back", "is_swapped"])
        faults = faults.astype({"node": int, "is_swapped": bool})
        return faults.sort_values(["node", "at"], ignore_index=True)

    def add_to(self, tables: Tables, cluster: str) -> None:
        """The fleet's records, and the habit's `extra` ones, which are no node's own faults."""
        random, node = self._random, np.arange(len(self.born))
        acme, own = node[~self.is_bolt], self.faults
        faults = [_records(own["node"], own["at"], own["back"], FAULT)]
        own = own[~self.is_bolt[own["node"]]]
        if self.habit.extra == "pod outages":
            for day in random.uniform(0, DAYS - 1, 6):
                at = day + random.uniform(0, 0.003, len(acme))
                faults.append(_records(acme, at, at + 0.2, "Power supply failure"))
        elif self.habit.extra == "flaps":
            links = own.sample(frac=0.3, random_state=random)
            faults[0].loc[links.index, "description"] = "IB link down"
            # Each flaps for some hours, until its node is taken out for the repair.
            links = links[links["at"] > 1]
            for at in (links["at"] - 0.03 * flap for flap in range(1, 9)):
                faults.append(_records(links["node"], at, at + 0.005, "IB link down"))
        elif self.habit.extra == "scrapped":
            last = own.sample(frac=0.2, random_state=random).groupby("node")["at"].min()
            scrapped_at = faults[0]["node"].map(last)
            faults[0].loc[faults[0]["started_at"] == scrapped_at, "ended_at"] = np.nan
            faults[0] = faults[0][~(faults[0]["started_at"] > scrapped_at)]
        elif self.habit.extra == "recall":
            at = random.uniform(200, 230, len(acme))
            swaps = pd.DataFrame({"node": acme, "part": "tray", "repaired_at": at})
            swaps = swaps.assign(serial_out=[f"{cluster}-{n}" for n in acme], reason="recall")
            tables.add("repairs", cluster, swaps.assign(serial_in=swaps["serial_out"] + "b"))
        records = pd.concat(faults).query("started_at < @DAYS")
        tables.add("faults", cluster, records.assign(ended_at=records["ended_at"].clip(upper=DAYS)))
        inventory = {
            "node": node,
            "gpus": 8,
            "rack": self.rack,
            "pod": self.is_bolt.astype(int),
            "manufacturer": np.where(self.is_bolt, "Bolt", "Acme"),
            "in_service_from": self.born,
        }
        tables.add("inventory", cluster, pd.DataFrame(inventory))

    def spells(self) -> pd.DataFrame:
        """What the warehouse makes of the faults, without the cost of one."""
        ends = pd.DataFrame({"node": np.arange(len(self.born)), "at": float(DAYS)})
        rows = pd.concat([self.faults, ends]).sort_values(["node", "at"], ignore_index=True)
        node = rows["node"].to_numpy()
        back = rows.groupby("node")["back"].shift()
        start = np.where(back.isna(), self.watched[node], back)
        is_new = rows.groupby("node")["is_swapped"].shift().eq(True)
        born = back.where(is_new).groupby(node).ffill().fillna(pd.Series(self.born[node]))
        first_day = (pd.Timestamp(FIRST_DAY) - pd.Timestamp(0)).days
        spells = pd.DataFrame(
            {
                "unit": node * 1000 + is_new.groupby(node).cumsum(),
                "host": node,
                "rack": self.rack[node],
                "cluster": self.is_second[node],
                "group": np.where(self.is_bolt[node], "Bolt", "Acme"),
                "size": 8,
                "born_day": first_day + born,
                "installed_day": first_day + self.born[node],
                "entry_days": start - born,
                "exit_days": rows["at"] - born,
                "repeats_until_days": back + REFAIL_DAYS - born,
                "make": self.is_bolt[node],
                "failed": rows["back"].notna(),
            }
        )
        return complete(spells[start < DAYS])
