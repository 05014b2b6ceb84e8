"""Turns a column into groups, in a fixed order."""

import numpy as np
import pandas as pd

from fleetgauge.analytics.survival.spells import Array
from fleetgauge.warehouse import UsageError

PLACES = ("cluster", "site", "building")
"""Columns whose groups may be whole clusters, and are then compared on one calendar."""
_MOST_NUMBERS = 50


def grouped(
    cells: "pd.Series[str]", name: str, most: int
) -> tuple["pd.Series[str]", list[str | None]]:
    """Each row's group, and the groups in order: numbers by size, and unknown last.

    A column of many different numbers is cut into quartiles.
    """
    names: list[str] = sorted(cells.dropna().unique())
    numbers = pd.to_numeric(pd.Series(names, index=names, dtype=object), errors="coerce")
    if names and np.isfinite(numbers).all():
        names = list(numbers.sort_values(kind="stable").index)
        if len(names) > _MOST_NUMBERS and name not in ("node", "rack", "pod", "domain"):
            values = cells.map(numbers)
            quartile = np.searchsorted(values.quantile([0.25, 0.5, 0.75]), numbers[names])
            spans = pd.Series(names, index=names).groupby(quartile)
            labels = spans.transform("first") + " to " + spans.transform("last")
            cells, names = cells.map(labels), list(labels.unique())
    if len(names) > most:
        raise UsageError(
            f"{name} has {len(names):,} values, and the most is {most:,}; narrow it with --where."
        )
    return cells, [*names, *([None] if cells.isna().any() else [])]


def positions(cells: "pd.Series[str]", groups: list[str | None]) -> Array:
    """Each row's place among the groups."""
    places = cells.map({group: place for place, group in enumerate(groups) if group is not None})
    return places.fillna(groups.index(None) if None in groups else -1).to_numpy(int)


def rows_of(spells: pd.DataFrame, group: str | None) -> pd.DataFrame:
    return spells[spells["group"].isna() if group is None else spells["group"] == group]
