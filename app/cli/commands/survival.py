from typing import Annotated

from fleetgauge.analytics.survival import Lives, Survival, questions
from fleetgauge.analytics.survival.results import DAYS_PER_YEAR, Cox
from fleetgauge.app.cli.commands._lifetimes import Units, flat
from fleetgauge.app.cli.options import option
from fleetgauge.app.cli.request import Request
from fleetgauge.app.topics.survival import lifetimes


def survival(
    chosen: Units,
    request: Request,
    by: Annotated[str | None, option("COLUMN", "Compare the values of this column.")] = None,
    at: Annotated[
        list[str] | None, option("DURATION", "An age, such as 90d or 3y. Repeatable.")
    ] = None,
    adjust: Annotated[
        list[str] | None, option("COLUMN", "Compare only within its values. Repeatable.")
    ] = None,
    reference: Annotated[str | None, option("VALUE", "The group that ratios are against.")] = None,
    burn_in: Annotated[
        list[str] | None, option("DURATION", "Extra burn-in to weigh. By default 7d, 14d, 30d.")
    ] = None,
    cause: Annotated[
        str | None, option("COLUMN", "In a lifetimes table, the class of each failure.")
    ] = None,
) -> None:
    """Show how long hardware lasts: curves, infant mortality or wear-out, and hazard ratios.

    Example: fleetgauge survival --units gpus --by manufacturer --at 90d
    """
    selection = chosen.selection(request.scope, cause)
    with request.open() as warehouse:
        found = questions.survival(
            warehouse,
            selection,
            by=by,
            at=at or (),
            adjust=adjust or (),
            reference=reference,
            burn_in=burn_in or questions.USUAL_BURN_IN,
        )
    blocks = lifetimes.curves(found) + lifetimes.by_age(found)
    document = _document(found) | {"adjusted_for": adjust or []}
    request.answer(blocks, document, simulated=found.simulated)


def _document(found: Survival) -> dict[str, object]:
    cox, overall = found.cox, found.overall
    return {
        "kind": found.kind,
        "by": found.by,
        "simulated": found.simulated,
        "ages_known": found.ages_known,
        "units": overall.units if overall else 0,
        "failures": overall.failures if overall else 0,
        "unit_years": overall and overall.unit_years,
        "groups": [_group(lives, cox) for lives in found.groups],
        "overall": overall and _group(overall, None),
        "reference": cox and cox.reference,
        "proportional_hazards": {
            "holds": cox and cox.is_proportional,
            "p_value": cox and cox.proportional_p,
            "split_days": cox and cox.split_days,
            "statement": found.cox_statement,
        },
        "recurrence": found.recurrence,
        "notes": found.notes,
    }


def _group(lives: Lives, cox: Cox | None) -> dict[str, object]:
    curve, fit = lives.curve, lives.weibull
    weibull = None
    if fit:
        inner = ("covariance", "reference_days", "is_steady")
        weibull = {key: value for key, value in vars(fit).items() if key not in inner}
        weibull["scale_years"] = fit.scale_days / DAYS_PER_YEAR
    return {
        "group": lives.group,
        "units": lives.units,
        "failures": lives.failures,
        "unit_years": lives.unit_years,
        **flat("failures_per_unit_year", lives.failures_per_unit_year),
        "survival": {age: point and point.survival for age, point in curve.at.items()},
        "survival_low": {age: point and point.low for age, point in curve.at.items()},
        "survival_high": {age: point and point.high for age, point in curve.at.items()},
        "at_risk": {age: point and point.at_risk for age, point in curve.at.items()},
        "median_days": curve.median_days,
        **flat("hazard_ratio", cox.ratios.get(lives.group) if cox else None),
        **flat("earlier_hazard_ratio", cox.earlier.get(lives.group) if cox else None),
        **flat("later_hazard_ratio", cox.later.get(lives.group) if cox else None),
        "confounded_with": cox.confounded_with.get(lives.group) if cox else None,
        "statement": lives.statement,
        "weibull": weibull,
        "burn_in": lives.burn_in,
        "competing_risks": lives.risks,
        "curve_from_days": curve.from_days,
        "curve_to_days": curve.to_days,
        "curve": curve.points,
    }
