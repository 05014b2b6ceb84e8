"""Which classes moved the rate, and which make up its gap to the target."""

from dataclasses import dataclass

from fleetgauge.analytics.review.weekly import BasisWeek


@dataclass(frozen=True)
class Driver:
    """One class. Its rates are per 8K GPUs per day, each against its week's whole exposure."""

    basis: str | None
    failure_class: str
    interruptions: int
    last_interruptions: int | None
    rate: float
    last_rate: float | None
    change: float | None
    """The classes' changes sum to that of the whole rate."""
    gap: float | None
    """Its part of the rate above the target, in proportion to its rate. None with no gap."""


def drivers(this: BasisWeek, last: BasisWeek | None) -> list[Driver]:
    """Each class of either week, the most frequent first. With no exposure there are none."""
    if this.per_8k_per_day is None:
        return []
    if last and last.per_8k_per_day is None:
        last = None
    gap = this.per_8k_per_day - this.target_per_8k_per_day
    found = []
    for name in this.by_class | (last.by_class if last else {}):
        count, rate = this.by_class.get(name, 0), _rate(this, name)
        found.append(
            Driver(
                this.basis,
                name,
                count,
                last.by_class.get(name, 0) if last else None,
                rate,
                _rate(last, name) if last else None,
                change=rate - _rate(last, name) if last else None,
                gap=gap * count / this.interruptions if gap > 0 else None,
            )
        )
    return sorted(found, key=lambda d: (-d.interruptions, -(d.last_rate or 0), d.failure_class))


def fewest_to_close(classes: list[Driver]) -> list[Driver]:
    """The fewest classes without which the week would have met its target."""
    gap, chosen = sum(driver.gap or 0 for driver in classes), []
    for driver in sorted(classes, key=lambda driver: -driver.rate):
        if gap <= 1e-12:
            break
        chosen.append(driver)
        gap -= driver.rate
    return chosen


def _rate(week: BasisWeek, name: str) -> float:
    count = week.by_class.get(name, 0)
    return (week.per_8k_per_day or 0) * count / week.interruptions if count else 0.0
