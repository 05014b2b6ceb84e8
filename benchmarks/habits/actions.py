"""How often `actions` pulls a sound node, and how often it pulls a true offender."""

from collections.abc import Iterator, Sequence

from benchmarks.habits.action_fleets import HABITS, OFFENDER, Fleet, add_fleet
from benchmarks.habits.results import Result
from benchmarks.habits.tables import Tables
from fleetgauge.analytics.actions import actions
from fleetgauge.warehouse import Warehouse

FLEETS = 100
"""Under each habit, so many with an offender and so many without."""


def measure(first_seed: int, share: float) -> Iterator[Result]:
    count = max(round(FLEETS * share), 1)
    for number, habit in enumerate(HABITS):
        tables, seed = Tables(), first_seed + 2 * FLEETS * number
        fleets = [
            add_fleet(tables, f"f{n}", habit, seed + n, has_offender=n >= count)
            for n in range(2 * count)
        ]
        with tables.built() as warehouse:
            yield from score(warehouse, habit, fleets)


def score(warehouse: Warehouse, habit: str, fleets: Sequence[Fleet]) -> Iterator[Result]:
    pulled = [each for each in actions(warehouse) if each.action != "inspect"]
    clusters, nodes = {each.cluster for each in pulled}, {each.node for each in pulled}
    wrong = [fleet.cluster in clusters for fleet in fleets if not fleet.has_offender]
    yield Result(habit, "a sound fleet gets a drain", _share(wrong), len(wrong), at_most=0.07)
    # One that is out when the records end needs no drain.
    right = [f.name(OFFENDER) in nodes for f in fleets if f.has_offender and not f.is_offender_out]
    yield Result(habit, "a true offender is pulled", _share(right), len(right), at_least=0.7)


def _share(outcomes: list[bool]) -> float:
    return sum(outcomes) / max(len(outcomes), 1)
