"""One side's speed over another's. Runs are the unit, as a run's steps aren't independent."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit

from fleetgauge.analytics.like_for_like import Fit, fit_sides

# With fewer, the median doesn't show which run is the odd one.
_FEWEST_FOR_A_MEDIAN = 3
_FEWEST_WEEKS = 4
# Logs round their times, so runs that agree to the last digit are not known to be that close.
_LEAST_ERROR = 1e-4


@dataclass(frozen=True)
class Contrast:
    """The candidate's speed per GPU over the baseline's, with its 95% interval."""

    ratio: float
    low: float | None
    """None where there are too few runs to show how much like runs differ."""
    high: float | None
    p_value: float | None
    baseline_runs: int
    candidate_runs: int
    runs_set_aside: int
    """Far from the median of the runs just like them, as one with a straggler is."""
    inseparable_from: list[str]
    """What changed along with it in every run, and so may be the cause instead."""


def contrast(
    attempts: pd.DataFrame, controls: Sequence[str] = (), odd_ratio: float = np.inf
) -> Contrast | None:
    """None if no like runs lie on both sides.

    `attempts` has `run_id`, `kind`, `is_candidate`, `log_speed`, `stepping_s`, `week` and the
    `controls`. A run counts once on a side, by its longest attempt there.
    """
    runs = attempts.sort_values(["stepping_s", "log_speed"], ascending=False).drop_duplicates(
        ["run_id", "kind", "is_candidate"]
    )
    # Each side has its own median, so that a change of any size is not taken for an oddity.
    alike = runs.groupby(["kind", "is_candidate"])["log_speed"]
    distance = (runs["log_speed"] - alike.transform("median")).abs()
    is_odd = (distance > np.log(odd_ratio)) & (alike.transform("size") >= _FEWEST_FOR_A_MEDIAN)
    # A side that is split down the middle has no usual run.
    is_odd &= is_odd.groupby([runs["kind"], runs["is_candidate"]]).transform("mean") < 0.5
    usual = runs[~is_odd]
    fit, inseparable = fit_sides(usual, controls), []
    if fit is None:
        if (fit := fit_sides(usual)) is None:
            return None
        inseparable = [name for name in controls if fit_sides(usual, [name]) is None]
        inseparable = inseparable or [name for name in controls if usual[name].nunique() > 1]
    set_aside = int(runs["kind"][is_odd].isin(fit.rows["kind"]).sum())
    return Contrast(fit.ratio, *_uncertainty(fit), *fit.counts, set_aside, inseparable)


def _uncertainty(fit: Fit) -> tuple[float | None, float | None, float | None]:
    """The wider of two t intervals: one takes runs as independent, and one clusters by week."""
    if fit.freedom < 1:
        return None, None, None
    errors = [(max(fit.error, _LEAST_ERROR), fit.freedom)]
    by_week = pd.Series(fit.side * fit.residuals).groupby(fit.rows["week"].to_numpy()).sum()
    if (weeks := len(by_week)) >= _FEWEST_WEEKS:
        variance = (by_week**2).sum() * weeks / (weeks - 1) * (len(fit.rows) - 1) / fit.freedom
        errors.append((max(np.sqrt(variance) / fit.information, _LEAST_ERROR), weeks - 1))
    reach = max(stdtrit(freedom, 0.975) * error for error, freedom in errors)
    p_value = max(2 * stdtr(freedom, -abs(fit.slope) / error) for error, freedom in errors)
    return float(np.exp(fit.slope - reach)), float(np.exp(fit.slope + reach)), float(p_value)
