"""Plans for 99% cover from a year of simulated records, scored on the decades that would follow."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from benchmarks.habits.results import Result
from benchmarks.habits.spares_fleets import HABITS, Fleet, draw
from benchmarks.habits.tables import Tables
from fleetgauge.analytics import Scope
from fleetgauge.analytics.spares import load_history
from fleetgauge.analytics.spares.fitting import fit_as_it_is
from fleetgauge.analytics.spares.pools import NodePool

TARGET = 0.99
FLEETS = 16
_SEEDS_PER_BUILD = 4


def measure(first_seed: int, share: float) -> Iterator[Result]:
    seeds = range(first_seed, first_seed + max(round(FLEETS * share), 1))
    outcomes: dict[str, list[tuple[float, int, int]]] = {habit: [] for habit in HABITS}
    for first in range(0, len(seeds), _SEEDS_PER_BUILD):
        for habit, fleet, held in _planned(seeds[first : first + _SEEDS_PER_BUILD]):
            outcomes[habit].append((fleet.cover(held), held, fleet.need(TARGET)))
    for habit, rows in outcomes.items():
        cover, spare, need = np.mean(rows, axis=0).tolist()
        yield Result(habit, "cover of a 99% plan", cover, len(rows), at_least=0.98)
        yield Result(habit, "spares beyond the need", spare / need - 1, len(rows), at_most=0.3)


def _planned(seeds: range) -> Iterator[tuple[str, Fleet, int]]:
    """A fleet for each habit and seed, with the spare nodes that its records lead to."""
    tables, fleets = Tables(), {}
    for seed, (number, habit) in product(seeds, enumerate(HABITS)):
        rng, cluster = np.random.default_rng([seed, number]), f"c{seed}-{number}"
        fleets[cluster] = habit, (fleet := draw(HABITS[habit](rng), rng))
        tables.add("inventory", cluster, fleet.inventory)
        tables.add("faults", cluster, fleet.faults)
    with tables.built() as warehouse:
        for cluster, (habit, fleet) in fleets.items():
            history = load_history(warehouse, Scope(cluster=cluster))
            fitted = fit_as_it_is(history) if history else None
            assert fitted
            held = NodePool(fitted.nodes, fitted.gpus, fitted.model).fewest(TARGET)
            yield habit, fleet, fitted.nodes if held is None else held
