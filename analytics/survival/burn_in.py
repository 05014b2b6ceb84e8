"""What a Weibull fit means, and what a longer burn-in would buy."""

from collections.abc import Sequence

from fleetgauge.analytics.survival.durations import in_words
from fleetgauge.analytics.survival.results import DAYS_PER_YEAR, BurnIn, Estimate, Weibull
from fleetgauge.analytics.survival.variance import log_normal

_MEANINGS = {
    "infant_mortality": "Infant mortality: failures grow rarer with age",
    "wear_out": "Wear-out: failures grow commoner with age",
    "falling": "Failures have grown rarer since the records began",
    "rising": "Failures have grown commoner since the records began",
    "undecided": "No clear sign of infant mortality or wear-out",
}


def burn_in_gains(fit: Weibull, extra_days: Sequence[float]) -> list[BurnIn]:
    """Failures between ages 0 and T, less those between b and T + b, where the fit has seen both.

    T is a year or as much as was watched. A day of burn-in is taken to age a unit by a day.
    """
    if fit.pattern != "infant_mortality" or fit.youngest_days > 1:
        return []
    seen = [extra for extra in extra_days if extra <= fit.oldest_days / 2]
    horizon = min(DAYS_PER_YEAR, fit.oldest_days - max(seen, default=0))
    return [_gain(fit, extra, horizon) for extra in seen]


def _gain(fit: Weibull, extra: float, horizon: float) -> BurnIn:
    now, now_slope = fit.failures_and_slope(0, horizon)
    then, then_slope = fit.failures_and_slope(extra, extra + horizon)
    error = fit.standard_error(1, (now_slope - then_slope) / (now - then))
    shares = (
        1 - (1 + extra / horizon) ** shape + (extra / horizon) ** shape
        for shape in (fit.shape, fit.shape_high, fit.shape_low)
    )
    avoided = log_normal(1000 * (now - then), error**2)
    return BurnIn(extra, horizon, Estimate(*shares), avoided, extra / (now - then))


def finding(fit: Weibull, *, ages_known: bool = True) -> str:
    """What the rate does with age, and what it did with the date."""
    text = _MEANINGS[fit.pattern]
    if fit.pattern == "undecided" and not ages_known:
        text = "Failures show no clear trend since the records began"
    if fit.changes and fit.pattern in ("falling", "rising"):
        text = f"Between steps in the calendar, the rate has been {fit.pattern}"
    text += f" (Weibull shape {fit.shape:.2f}, 95%: {fit.shape_low:.2f} to {fit.shape_high:.2f})."
    if fit.trend_follows == "date":
        text += " The rate has drifted with the date, for young and old units alike."
    elif ages_known and fit.pattern in ("falling", "rising"):
        like = "infant mortality or a fleet being fixed"
        if fit.pattern == "rising":
            like = "wear-out or a change in how the fleet is run"
        text += f" These records can't tell age from the date, so it may be {like}."
    if fit.changes:
        steps = " and ".join(f"{c.ratio:.2f}-fold around {c.day}" for c in fit.changes)
        text += f" The rate changed {steps}. A step in the calendar is not counted as ageing."
    return text


def meaning(fit: Weibull, gains: Sequence[BurnIn], *, ages_known: bool = True) -> str:
    text = finding(fit, ages_known=ages_known)
    if gains:
        gain, share = gains[0], gains[0].share_avoided
        text += (
            f" Another {in_words(gain.extra_days)} of burn-in would avoid {share.value:.1%} "
            f"({share.low:.1%} to {share.high:.1%}) of the failures in the first "
            f"{in_words(gain.horizon_days)} of service."
        )
    elif fit.pattern == "infant_mortality":
        text += (
            f" Only ages from {in_words(fit.youngest_days)} to {in_words(fit.oldest_days)} were "
            "watched, which can't show what that much more burn-in would buy."
        )
    elif fit.pattern == "wear_out" and fit.fits_well:
        text += " A longer burn-in would buy nothing."
    if not fit.fits_well:
        text += " One Weibull curve fits these ages poorly, so trust the survival curve over it."
    return text
