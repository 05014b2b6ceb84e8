"""How often the scorecard convicts a supplier, and `survival` finds ageing, under each habit."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from benchmarks.habits.results import Result
from benchmarks.habits.supplier_fleets import HABITS, Fleet, Habit
from benchmarks.habits.tables import Tables
from fleetgauge.analytics import Scope
from fleetgauge.analytics.survival import Selection
from fleetgauge.analytics.survival.loading import load
from fleetgauge.analytics.survival.scoring import score
from fleetgauge.analytics.survival.spells import NoEstimateError
from fleetgauge.analytics.survival.weibull import fit_weibull

FLEETS, WORSE = 160, 1.5
_BUILT_NODES = 240
"""A habit that lies in the records needs a warehouse, so its fleets are smaller."""


def measure(first_seed: int, share: float) -> Iterator[Result]:
    count = max(round(FLEETS * share), 8)
    seeds = {name: range(s := first_seed + 1000 * n, s + count) for n, name in enumerate(HABITS)}
    for name, habit in HABITS.items():
        if not habit.extra:
            yield from _alike(name, habit, [Fleet(habit, seed).spells() for seed in seeds[name]])
            worse = [Fleet(habit, s + 500, acme=WORSE).spells() for s in seeds[name][: count // 8]]
            verdicts = [_verdict(spells) for spells in worse]
            yield _share(name, f"{WORSE} times worse is called worse", np.equal(verdicts, "worse"))
    tables, built = Tables(), [name for name, habit in HABITS.items() if habit.extra]
    for name in built:
        for seed in seeds[name]:
            Fleet(HABITS[name], seed, _BUILT_NODES).add_to(tables, f"c{seed}")
    with tables.built() as warehouse:
        loaded = load(warehouse, "nodes", Selection("nodes", Scope()), ["cluster", "manufacturer"])
    fleets = loaded.spells.assign(group=loaded.column("manufacturer")).groupby("column:cluster")
    for name in built:
        yield from _alike(name, HABITS[name], [fleets.get_group(f"c{s}") for s in seeds[name]])


def _alike(name: str, habit: Habit, fleets: list[pd.DataFrame]) -> Iterator[Result]:
    convicted = [_verdict(spells) in ("worse", "better") for spells in fleets]
    yield _share(name, "like suppliers get a verdict", convicted, at_most=0.07)
    patterns = np.array([_pattern(spells) for spells in fleets[: len(fleets) // 4]])
    if habit.ageing:
        yield _share(name, "real ageing is found", patterns == habit.ageing)
    is_false = np.isin(patterns, ["wear_out", "infant_mortality"]) & (patterns != habit.ageing)
    yield _share(name, "false wear-out or infant mortality", is_false)


def _verdict(spells: pd.DataFrame) -> str:
    scores = score(spells, {"supplier": spells["group"]})["supplier"]
    return next(each.verdict for each in scores if each.group == "Acme")


def _pattern(spells: pd.DataFrame) -> str:
    try:
        return fit_weibull(spells).pattern
    except NoEstimateError:
        return "undecided"


def _share(habit: str, text: str, hits: Iterable[bool], at_most: float | None = None) -> Result:
    hits = list(hits)
    return Result(habit, text, float(np.mean(hits)), len(hits), at_most=at_most)
