"""How much faster a candidate is than a baseline, among work of the same kind."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

_NOTHING = 1e-9


@dataclass(frozen=True)
class Fit:
    """Least squares of log speed on the side, with a level for each kind."""

    slope: float
    freedom: int
    rows: pd.DataFrame
    """Those of the kinds that have both sides."""
    side: NDArray[np.float64]
    """Of `is_candidate`, what the kinds and the controls leave unexplained."""
    residuals: NDArray[np.float64]

    @property
    def ratio(self) -> float:
        return float(np.exp(self.slope))

    @property
    def counts(self) -> tuple[int, int]:
        """Rows on the baseline, and on the candidate."""
        on_candidate = int(self.rows["is_candidate"].sum())
        return len(self.rows) - on_candidate, on_candidate

    @property
    def information(self) -> float:
        return float(self.side @ self.side)

    @property
    def error(self) -> float:
        """The slope's standard error, if rows are independent. It needs `freedom` over 0."""
        return float(np.sqrt(self.residuals @ self.residuals / self.freedom / self.information))


def fit_sides(rows: pd.DataFrame, controls: Sequence[str] = ()) -> Fit | None:
    """`rows` has `kind`, `is_candidate` and `log_speed`. Each of `controls` is a column of labels.

    None if no kind has both sides, or the controls tell the sides apart by themselves.
    """
    rows = rows[rows.groupby("kind")["is_candidate"].transform("nunique") == 2]
    if rows.empty:
        return None
    labels = [pd.get_dummies(rows[name].astype(str)).to_numpy() for name in controls]
    values = pd.DataFrame(np.column_stack([rows["is_candidate"], rows["log_speed"], *labels]))
    values = values.astype(float)
    within = (values - values.groupby(rows["kind"].to_numpy()).transform("mean")).to_numpy()
    left, others, rank = within[:, :2], within[:, 2:], 0
    if others.size and np.abs(others).max() > _NOTHING:
        explained, _, rank, _ = np.linalg.lstsq(others, left, rcond=_NOTHING)
        left = left - others @ explained
    side, speed = left.T
    if side @ side < _NOTHING:
        return None
    slope = float(side @ speed / (side @ side))
    freedom = len(rows) - rows["kind"].nunique() - int(rank) - 1
    return Fit(slope, freedom, rows, side, speed - slope * side)
