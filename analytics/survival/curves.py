"""The share of units with no failure yet, and which classes took the rest."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from fleetgauge.analytics.survival.results import Curve, CurvePoint, Estimate, Risk
from fleetgauge.analytics.survival.spells import (
    INSTANT_DAYS,
    Z_95,
    Array,
    ages,
    at_risk,
    complete,
    count_failures,
    earlier_failures,
    failure_ages,
    failures_at,
)

_MOST_POINTS = 200
_LONGEST_GAP_DAYS = 7
_ROUNDING_DAYS = 1e-9


def kaplan_meier(spells: pd.DataFrame, at: Mapping[str, float]) -> Curve:
    """Time to each unit's first failure under watch, with log-log Greenwood bands."""
    spells = _first_lives(complete(spells))
    entry, exit_ = ages(spells)
    start, end = float(entry.min()), float(exit_.max())
    steps = failure_ages(spells)
    # lifelines' fitter refuses late entry where the first units to come under watch all fail.
    watched, failed = at_risk(spells, steps), failures_at(spells, steps)
    shares = np.cumprod(np.r_[1, np.maximum(1 - failed / watched, 0)])
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        variance = np.r_[0, failed / (watched * (watched - failed))].cumsum()
        power = np.exp(Z_95 * np.sqrt(variance) / -np.log(shares))
        lows, highs = shares**power, shares ** (1 / power)

    def points(age_days: Array) -> list[CurvePoint]:
        places = np.searchsorted(steps, age_days + _ROUNDING_DAYS, side="right")
        present = at_risk(spells, np.maximum(age_days - _ROUNDING_DAYS, start + INSTANT_DAYS / 2))
        found = []
        for age, place, count in zip(age_days.tolist(), places, present, strict=True):
            low, high = lows[place], highs[place]
            # Greenwood's band has no width before the first failure, or after the last unit's.
            if place == 0:
                low, high = 0.025 ** (1 / count) if count else 0.0, 1.0
            elif shares[place] == 0:
                last = at_risk(spells, steps[-1:])[0]
                low, high = 0.0, (highs[place - 1] if place > 1 else 1) * (1 - 0.025 ** (1 / last))
            found.append(CurvePoint(age, float(shares[place]), float(low), float(high), int(count)))
        return found

    reach = np.inf if shares[-1] == 0 else end + _ROUNDING_DAYS
    shown = steps
    if len(steps) > _MOST_POINTS:
        by_rank = steps[:: len(steps) * 2 // _MOST_POINTS]
        shown = np.r_[by_rank, np.linspace(start, end, _MOST_POINTS // 2)]
    halved = steps[shares[1:] <= 0.5 + 1e-12]
    return Curve(
        from_days=start,
        to_days=end,
        median_days=float(halved[0]) if len(halved) else None,
        at={n: points(np.array([a]))[0] if start < a <= reach else None for n, a in at.items()},
        points=points(np.unique([start, *shown, end])),
    )


def competing_risks(spells: pd.DataFrame, at: Mapping[str, float]) -> list[Risk]:
    """Aalen-Johansen: with the survival curve, the classes' shares sum to one.

    lifelines' own fitter breaks ties at random, and its variance is quadratic in the failures.
    """
    spells = _first_lives(complete(spells))
    causes = spells["cause"][spells["failed"]]
    if causes.isna().all():
        return []
    steps = failure_ages(spells)
    present, all_causes = at_risk(spells, steps), failures_at(spells, steps)
    lasting = np.cumprod(np.r_[1, 1 - all_causes / present])
    start = spells["entry_days"].min()
    reach = np.inf if lasting[-1] == 0 else spells["exit_days"].max() + _ROUNDING_DAYS
    risks = []
    for cause in causes.drop_duplicates():
        is_cause = spells["cause"].isna() if pd.isna(cause) else spells["cause"] == cause
        own = spells[is_cause & spells["failed"]]
        table = np.stack([present, all_causes, failures_at(own, steps), lasting[:-1]])
        incidence = {
            name: _incidence(table[:, steps <= age + _ROUNDING_DAYS], present.max())
            if start < age <= reach
            else None
            for name, age in at.items()
        }
        risks.append(Risk(None if pd.isna(cause) else str(cause), count_failures(own), incidence))
    return sorted(risks, key=lambda risk: (-risk.first_failures, risk.cause or ""))


def _incidence(table: Array, units: float) -> Estimate:
    """With the delta method's variance, on the log-log scale."""
    present, all_causes, own, lasting = table
    gains = lasting * own / present
    if (share := float(gains.sum())) == 0:
        return Estimate(0.0, 0.0, float(1 - 0.025 ** (1 / present.min(initial=units))))
    if share > 1 - 1e-12:
        return Estimate(1.0, float(0.025 ** (1 / units)), 1.0)
    later = share - gains.cumsum()
    variance = (
        later**2 * all_causes / (present * np.maximum(present - all_causes, 1e-9))
        + lasting**2 * own * (present - own) / present**3
        - 2 * later * lasting * own / present**2
    ).sum()
    power = np.exp(min(Z_95 * np.sqrt(max(variance, 0)) / (share * -np.log(share)), 300))
    return Estimate(share, float(share**power), float(share ** (1 / power)))


def _first_lives(spells: pd.DataFrame) -> pd.DataFrame:
    """Each unit up to its first failure, over the unbroken range of ages with the most exposure.

    With late entry, a curve can't cross ages at which nobody was watched, nor go on once the few
    units that were have all failed.
    """
    spells = spells[earlier_failures(spells) == 0].sort_values("entry_days", kind="stable")
    entry, exit_ = ages(spells)
    if entry[0] == entry[-1]:
        return spells
    steps = failure_ages(spells)
    emptied = steps[at_risk(spells, steps) <= failures_at(spells, steps)]
    is_gap = entry[1:] > np.maximum.accumulate(exit_)[:-1] + _LONGEST_GAP_DAYS
    ranges = np.r_[0, is_gap.cumsum()] + np.searchsorted(emptied, entry, side="right")
    exposure = np.bincount(ranges, (exit_ - entry) * spells["weight"].to_numpy())
    chosen: pd.DataFrame = spells[ranges == exposure.argmax()]
    return chosen
