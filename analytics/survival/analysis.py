"""Everything that `fleetgauge survival` says about some spells."""

from collections.abc import Mapping, Sequence

import pandas as pd

from fleetgauge.analytics.survival.burn_in import burn_in_gains, meaning
from fleetgauge.analytics.survival.cox import fit_cox
from fleetgauge.analytics.survival.curves import competing_risks, kaplan_meier
from fleetgauge.analytics.survival.durations import in_words, option_days
from fleetgauge.analytics.survival.groups import PLACES, grouped, rows_of
from fleetgauge.analytics.survival.loading import Loaded, column_name
from fleetgauge.analytics.survival.recurrence import end_to_end, recurrence
from fleetgauge.analytics.survival.results import DAYS_PER_YEAR, Cox, Lives, Survival
from fleetgauge.analytics.survival.spells import (
    NoEstimateError,
    count_failures,
    count_units,
    shared_hosts,
    unit_days,
)
from fleetgauge.analytics.survival.variance import annual_rate
from fleetgauge.analytics.survival.weibull import fit_weibull
from fleetgauge.warehouse import UsageError

_MOST_GROUPS = 200
_MOST_STRATA = 1000
_MOST_FITS = 12
_USUAL_AGES = ("1d", "7d", "30d", "90d", "180d", "1y", "3y", "5y")


def analyse(
    loaded: Loaded,
    kind: str,
    by: str | None,
    at: Mapping[str, float],
    adjust: Sequence[str],
    reference: str | None,
    burn_in_days: Sequence[float],
) -> Survival:
    spells = loaded.spells
    at = at or _usual_ages(float(spells["exit_days"].max()))
    names: list[str | None] = []
    if by:
        cells, names = grouped(loaded.column(by), column_name(by), _MOST_GROUPS)
        spells = spells.assign(group=cells, stratum=_strata(loaded, adjust))
        if reference is not None and reference not in names:
            known = ", ".join(filter(None, names))
            raise UsageError(f"--reference {reference} is no value of {by}; use {known}.")
    overall = _lives("all", spells, at, burn_in_days, loaded.ages_known, fit=True)
    fit = len(names) <= _MOST_FITS
    groups = [
        _lives(name, rows_of(spells, name), at, burn_in_days, loaded.ages_known, fit=fit)
        for name in names
    ] or [overall]
    cox, cox_statement = None, None
    if by:
        first = names[0] if reference is None else reference
        in_order = [first, *(n for n in names if n != first)]
        cox, cox_statement = _compare(spells, in_order, are_places=column_name(by) in PLACES)
    notes = [*loaded.notes, *_caveats(groups, kind)]
    if kind == "lifetimes" and shared_hosts(spells) is not None:
        notes.append("Some units have several rows. Each row counts as a unit, from age zero.")
        spells = end_to_end(spells)
    return Survival(
        kind=kind,
        by=by and column_name(by),
        ages_known=loaded.ages_known,
        simulated=loaded.simulated,
        ages=dict(at),
        overall=overall,
        groups=groups,
        cox=cox,
        cox_statement=cox_statement,
        recurrence=recurrence(spells, at),
        notes=notes,
    )


def _usual_ages(oldest_days: float) -> dict[str, float]:
    usual = [(name, option_days(name, "--at")) for name in _USUAL_AGES]
    return dict([age for age in usual if age[1] <= oldest_days][-3:] or usual[:1])


def _strata(loaded: Loaded, columns: Sequence[str]) -> "pd.Series[int] | int":
    if not columns:
        return 0
    cells = [grouped(loaded.column(c), column_name(c), _MOST_STRATA)[0] for c in columns]
    strata = loaded.spells.groupby(cells, dropna=False).ngroup()
    if strata.max() >= _MOST_STRATA:
        raise UsageError(f"--adjust makes over {_MOST_STRATA:,} strata; name fewer columns.")
    return strata


def _lives(
    group: str | None,
    spells: pd.DataFrame,
    at: Mapping[str, float],
    burn_in_days: Sequence[float],
    ages_known: bool,
    *,
    fit: bool,
) -> Lives:
    weibull, gains = None, []
    statement = f"Each group gets a Weibull fit where there are at most {_MOST_FITS}."
    if fit:
        try:
            weibull = fit_weibull(spells, ages_known=ages_known)
            gains = burn_in_gains(weibull, burn_in_days)
            statement = meaning(weibull, gains, ages_known=ages_known)
        except NoEstimateError as reason:
            statement = str(reason)
    return Lives(
        group=group,
        units=count_units(spells),
        failures=count_failures(spells),
        unit_years=unit_days(spells) / DAYS_PER_YEAR,
        failures_per_unit_year=annual_rate(spells),
        curve=kaplan_meier(spells, at),
        weibull=weibull,
        statement=statement,
        burn_in=gains,
        risks=competing_risks(spells, at),
    )


def _compare(
    spells: pd.DataFrame, names: list[str | None], *, are_places: bool
) -> tuple[Cox | None, str]:
    if len(names) < 2:
        return None, "There is only one group, so nothing to compare."
    try:
        cox = fit_cox(spells, names, are_places=are_places)
    except NoEstimateError as reason:
        return None, str(reason)
    if cox.proportional_p is None:
        text = "There are too few ages of failure to check that the ratios hold at every age."
    else:
        p = "p < 0.001" if cox.proportional_p < 0.001 else f"p = {cox.proportional_p:.2g}"
        text = (
            f"Nothing shows that the ratios change with age (proportional hazards, {p})."
            if cox.is_proportional
            else f"The ratios change with age (proportional hazards, {p}), so each is an average."
        )
    if left_out := [name or "unknown" for name in names if name not in cox.ratios]:
        text += f" No ratio for {', '.join(left_out)}: no failures beside the reference's."
    return cox, text


def _caveats(groups: list[Lives], kind: str) -> list[str]:
    notes = []
    if late := [lives for lives in groups if lives.curve.from_days > 1]:
        starts = ", ".join(
            f"{lives.group or 'unknown'} from {in_words(lives.curve.from_days)}"
            for lives in late[:5]
        )
        notes.append(
            f"Some curves start late ({starts}{' and more' if len(late) > 5 else ''}): they are "
            "shares of the units that had reached that age, and leave out earlier failures."
        )
    if kind == "links":
        notes.append(
            "A link counts from when a record first shows it up. If only links that flap are ever "
            "named, these figures are of those links, and overstate the fabric's rate."
        )
    return notes
