"""Hazard ratios against a reference, and whether they hold at every age."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import stats

from fleetgauge.analytics.survival.comparison import Comparison, Ratio, compare
from fleetgauge.analytics.survival.groups import positions
from fleetgauge.analytics.survival.results import Cox, Estimate
from fleetgauge.analytics.survival.spells import (
    FEWEST_FAILURES,
    NoEstimateError,
    as_installed,
    complete,
    count_failures,
)

MOST_GROUPS = 50


def fit_cox(
    spells: pd.DataFrame, groups: list[str | None], *, check: bool = True, are_places: bool = False
) -> Cox:
    """Ratios against the first of `groups`. Raises NoEstimateError.

    A unit that fails again counts again (Andersen-Gill), and the variance allows for that.
    """
    spells = as_installed(complete(spells))
    if len(groups) > MOST_GROUPS:
        raise NoEstimateError(f"Hazard ratios are for up to {MOST_GROUPS} groups; use `scorecard`.")
    if (failures := count_failures(spells)) < FEWEST_FAILURES:
        raise NoEstimateError(
            f"Too few failures for hazard ratios: {failures}, and they need {FEWEST_FAILURES}."
        )
    codes, reference = positions(spells["group"], groups), groups[0]
    if not spells["failed"][codes == 0].any():
        raise NoEstimateError(
            f"The reference, {reference or 'unknown'}, has no failure to set others against; "
            "choose another with --reference."
        )
    against = np.zeros((len(groups), len(groups)), bool)
    against[:, 0] = True
    strata = spells["stratum"].to_numpy()
    comparison, found = compare(spells, codes, against, strata, are_places=are_places)
    dated = comparison.cells.edges is not None
    if len(ratios := _named(groups, found)) < 2:
        when = "on the same dates" if dated else "at the same ages"
        raise NoEstimateError(
            f"No hazard ratio: no other group had failures {when} as {reference or 'unknown'}."
        )
    doubts = {name: r.doubt for name, r in zip(groups, found, strict=True) if r and r.doubt}
    p = _proportional_p(comparison) if check else None
    if p is None or p >= 0.05:
        return Cox(reference, ratios, p, None if p is None else True, None, {}, {}, doubts, dated)
    split = float(np.median(spells["exit_days"][spells["failed"]]))
    cells = comparison.cells
    halves = replace(cells, group=cells.group + len(groups) * (cells.age > split))
    by_half = Comparison(halves, 2 * len(groups), lambda _: np.tile(comparison.spreads, 2))
    parts = by_half.ratios(np.kron(np.eye(2), against) > 0)
    earlier, later = _named(groups, parts[: len(groups)]), _named(groups, parts[len(groups) :])
    return Cox(reference, ratios, p, False, split, earlier, later, doubts, dated)


def _named(groups: list[str | None], ratios: list[Ratio | None]) -> dict[str | None, Estimate]:
    others = {n: r.limits() for n, r in zip(groups, ratios, strict=True) if r and r.value}
    return {groups[0]: Estimate(1.0, 1.0, 1.0)} | others


def _proportional_p(comparison: Comparison) -> float | None:
    """Grambsch and Therneau's score test, for a term of each group times the rank of age."""
    cells, found = comparison.cells, comparison.fit
    _, places = np.unique(cells.age, return_inverse=True)
    by_age = np.bincount(places, cells.failures)
    rank = (by_age.cumsum() - by_age / 2)[places] / by_age.sum() - 0.5
    known, groups = len(found.effects), found.model.levels
    # The first column is every group's, so that the others are differences from the reference.
    columns = (cells.group[:, None] == np.arange(groups)) | (np.arange(groups) == 0)
    model = found.model.adding(columns * rank[:, None])
    information, score = model.information(found.fitted), model.score(found.fitted)
    score[:known] = 0
    tested = known + 1
    nuisance = information[:tested, :tested] + np.diag(model.prior[:tested])
    along = np.linalg.solve(nuisance, information[:tested, tested:]).T
    variance = information[tested:, tested:] - along @ information[:tested, tested:]
    score = score[tested:] - along @ score[:tested]
    sizes, axes = np.linalg.eigh(variance)
    if not (is_seen := sizes > 1e-2).any():
        return None
    chi_square = ((score @ axes)[is_seen] ** 2 / sizes[is_seen]).sum()
    return float(stats.chi2.sf(chi_square / comparison.spreads.mean(), is_seen.sum()))
