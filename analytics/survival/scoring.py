"""Each manufacturer, platform or site against the rest of the fleet."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy import stats

from fleetgauge.analytics.survival.cells import numbered
from fleetgauge.analytics.survival.comparison import Ratio, compare
from fleetgauge.analytics.survival.groups import PLACES, grouped, positions
from fleetgauge.analytics.survival.results import DAYS_PER_YEAR, Doubt, Score, Verdict
from fleetgauge.analytics.survival.spells import (
    FEWEST_FAILURES,
    Array,
    complete,
    count_failures,
    count_units,
)
from fleetgauge.analytics.survival.variance import plain_rate

_MOST_GROUPS = 1000
_FEWEST_TO_CONVICT = 5
"""A normal interval can't be trusted on a failure or two."""


def score(spells: pd.DataFrame, columns: Mapping[str, "pd.Series[str]"]) -> dict[str, list[Score]]:
    """Each group of each column against the column's other groups, worst first."""
    labels = {name: grouped(cells, name, _MOST_GROUPS) for name, cells in columns.items()}
    codes = {name: positions(cells, names) for name, (cells, names) in labels.items()}
    spells = complete(spells)
    scores = {}
    for name, (_, names) in labels.items():
        own, together = codes[name], np.zeros(len(spells), int)
        others = numbered(together, *(codes[other] for other in codes if other != name))
        ratios = _ratios(spells, name, own, together)
        alike = _ratios(spells, name, own, others) if others.any() else ratios
        # Bonferroni: among many groups, some interval would miss 1 by chance. Two are one test.
        tests = sum(ratio is not None for ratio in ratios)
        z = float(stats.norm.isf(0.025 / (tests if tests > 2 else 1)))
        groups = zip(names, spells.groupby(own), ratios, alike, strict=True)
        found = [_score(group, rows, ratio, like, z) for group, (_, rows), ratio, like in groups]
        scores[name] = sorted(found, key=lambda s: -s.ratio.value if s.ratio else 1)
    return scores


def _ratios(spells: pd.DataFrame, name: str, group: Array, stratum: Array) -> list[Ratio | None]:
    groups = int(group.max()) + 1
    if groups == 1 or count_failures(spells) < FEWEST_FAILURES:
        return [None] * groups
    everyone = np.ones((groups, groups), bool)
    return compare(spells, group, everyone, stratum, are_places=name in PLACES)[1]


def _score(
    group: str | None, rows: pd.DataFrame, ratio: Ratio | None, alike: Ratio | None, z: float
) -> Score:
    days = rows["weight"] * rows["size"] * (rows["exit_days"] - rows["entry_days"])
    failures, years = count_failures(rows), days / DAYS_PER_YEAR
    verdict, doubt = _judged(ratio, alike, z, failures) if ratio else ("no_comparison", None)
    return Score(
        group=group,
        units=count_units(rows),
        failures=failures,
        exposure_years=float(years.sum()),
        rate=plain_rate(rows, years),
        ratio=ratio.limits() if ratio else None,
        like_for_like=alike.limits() if alike else None,
        verdict=verdict,
        confounded_with=doubt,
    )


def _judged(
    ratio: Ratio, alike: Ratio | None, z: float, failures: int
) -> tuple[Verdict, Doubt | None]:
    limits = ratio.limits(z)
    is_worse = limits.low > 1 and failures >= _FEWEST_TO_CONVICT
    if ratio.doubt == "cluster" or not (is_worse or limits.high < 1):
        return "undecided", ratio.doubt
    if alike:
        fair = alike.limits()
        is_explained = fair.low <= 1 and fair.high < ratio.value
        if is_explained if is_worse else fair.high >= 1 and fair.low > ratio.value:
            return "undecided", "other_dimension"
    return "worse" if is_worse else "better", None
