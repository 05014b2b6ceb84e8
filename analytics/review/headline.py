"""The headline figures of a week, each against last week and its target."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from fleetgauge.analytics.rates.lasting import LastingChange
from fleetgauge.analytics.review.noise import Change, Count, Level, level_change, rate_change
from fleetgauge.analytics.review.weekly import BasisWeek, RecentRate, WeekFigures
from fleetgauge.analytics.training.ledger import Goodput

Verdict = Literal["better", "worse", "noise", "unknown"]
Standing = Literal["met", "missed", "undecided", "unknown"]
RECENT_WEEKS = 4
"""One week often has too few events to tell from the target, so the rate of so many is given."""
_LOWER_IS_BETTER = ("per_8k_per_day",)


@dataclass(frozen=True)
class Figure:
    """None is "not known", or where there is no such thing, as a target of GPU-hours."""

    name: str
    basis: str | None
    value: float | None
    last_week: float | None
    low: float | None = None
    high: float | None = None
    verdict: Verdict | None = None
    """Of the change from last week. `better` and `worse` are more than noise."""
    change: Change | None = None
    target: float | None = None
    standing: Standing | None = None


def headline(
    weeks: Sequence[WeekFigures],
    recent: list[RecentRate],
    lasting: list[LastingChange],
    assumed_bursts: float,
) -> list[Figure]:
    """The figures of the last of some consecutive weeks. The rest measure the noise."""
    this, figures = weeks[-1], []
    for basis, own in this.by_basis.items():
        rate, *rest = _of_basis(own, [week.by_basis.get(basis) for week in weeks], assumed_bursts)
        longer = [r for r in recent if r.basis == basis and r.observed_from < own.observed_from]
        shifts = [_lasting(change) for change in lasting if change.basis == basis]
        figures += [rate, *map(_recent, longer), *shifts, *rest]
    if goodput := this.goodput:
        figures += [*_of_goodput(goodput, weeks), _throughput(weeks)]
    if this.occupancy:
        levels = [Level(o.occupancy, o.days) if (o := w.occupancy) else None for w in weeks]
        figures.append(_against(_level("occupancy", None, levels), this.occupancy.target))
    return figures


def _of_basis(this: BasisWeek, weeks: list[BasisWeek | None], bursts: float) -> list[Figure]:
    def plain(name: str) -> Figure:
        return Figure(name, this.basis, getattr(this, name), getattr(weeks[-2], name, None))

    # A week whose records are in doubt can't show a change either.
    counts = [
        Count(w.interruptions, w.incident_squares, w.gpu_hours or 0)
        if w and w.verdict != "unknown"
        else None
        for w in weeks
    ]
    change = rate_change(counts, bursts)
    rate = replace(
        plain("per_8k_per_day"),
        low=this.per_8k_low,
        high=this.per_8k_high,
        verdict=_verdict("per_8k_per_day", change),
        change=change,
        target=this.target_per_8k_per_day,
        standing=this.verdict,
    )
    mtbi = replace(
        plain("mtbi_gpu_hours"),
        low=this.mtbi_low,
        high=this.mtbi_high,
        verdict=rate.verdict,
        target=this.target_mtbi_gpu_hours,
        standing=rate.standing,
    )
    up = [
        Level(w.availability, w.days) if w and w.availability is not None else None for w in weeks
    ]
    availability = _against(_level("availability", this.basis, up), this.target_availability)
    return [rate, mtbi, *map(plain, ("interruptions", "gpu_hours", "gpu_hours_lost")), availability]


def _recent(rates: RecentRate) -> Figure:
    return Figure(
        "recent_per_8k_per_day",
        rates.basis,
        rates.per_8k_per_day,
        last_week=None,
        low=rates.per_8k_low,
        high=rates.per_8k_high,
        target=rates.target_per_8k_per_day,
        standing=rates.verdict,
    )


def _lasting(change: LastingChange) -> Figure:
    """Its `last_week` is the level before the change."""
    rates = change.after_per_8k_per_day, change.before_per_8k_per_day
    verdict: Verdict = "worse" if change.direction == "rose" else "better"
    return Figure("lasting_per_8k_per_day", change.basis, *rates, verdict=verdict)


def _of_goodput(this: Goodput, weeks: Sequence[WeekFigures]) -> list[Figure]:
    def ranged(name: str, low: float, high: float) -> Figure:
        figure = _level(name, None, [_goodput(week, name) for week in weeks])
        return replace(figure, low=low, high=high) if this.is_range else figure

    figures = [ranged("goodput", this.goodput_low, this.goodput_high)]
    if this.targeted_goodput is None:
        return figures
    # Only the runs that have a target are held to one.
    if abs(this.targeted_goodput - this.goodput) > 1e-9:
        figures.append(ranged("targeted_goodput", this.targeted_low or 0, this.targeted_high or 0))
    standing: Standing = "met" if this.meets_target else "missed"
    standing = "undecided" if this.meets_target is None else standing
    return [*figures[:-1], replace(figures[-1], target=this.target, standing=standing)]


def _goodput(week: WeekFigures, name: str) -> Level | None:
    if not week.goodput or (value := getattr(week.goodput, name)) is None:
        return None
    return Level(value, (week.goodput.observed_to - week.goodput.observed_from).days)


def _throughput(weeks: Sequence[WeekFigures]) -> Figure:
    """In TFLOPS where this week has them, since tokens depend on the mix of models."""
    this = weeks[-1].throughput
    name = "tokens_per_gpu_s" if this and this.tflops_per_gpu is None else "tflops_per_gpu"
    levels = []
    for week in weeks:
        value, ledger = getattr(week.throughput, name, None), _goodput(week, "goodput")
        levels.append(None if value is None or ledger is None else Level(value, ledger.days))
    return _level(f"effective_{name}", None, levels, is_share=False)


def _level(
    name: str, basis: str | None, weeks: Sequence[Level | None], *, is_share: bool = True
) -> Figure:
    change = level_change(weeks, is_share=is_share)
    last, this = (week.value if week else None for week in weeks[-2:])
    return Figure(name, basis, this, last, verdict=_verdict(name, change), change=change)


def _against(figure: Figure, target: float | None) -> Figure:
    if target is None or figure.value is None:
        return replace(figure, target=target)
    return replace(
        figure, target=target, standing="met" if figure.value >= target - 1e-12 else "missed"
    )


def _verdict(name: str, change: Change) -> Verdict:
    if change.direction in ("noise", "unknown"):
        return "noise" if change.direction == "noise" else "unknown"
    return "better" if (change.direction == "fell") == (name in _LOWER_IS_BETTER) else "worse"
