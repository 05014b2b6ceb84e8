"""How one kind of unit, a node or a domain, goes down and comes back."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np

from fleetgauge.analytics.spares.bursts import burst_levels, relative_error
from fleetgauge.analytics.spares.history import Array, History, lengths
from fleetgauge.analytics.spares.mixtures import Mixture
from fleetgauge.analytics.spares.regime import FEWEST_REPAIRS, Finding, find_regime

_BURST_ERROR = 0.35
"""How much higher or lower the next bursts may be than those seen, as a share of their excess."""


class Sample(NamedTuple):
    """The arguments of `burst_levels`."""

    history: History
    length_days: Array
    pace: Array | None = None


@dataclass(frozen=True)
class Process:
    outages_per_day: float
    """Of one unit in service."""
    repair_days: float
    """The mean, quarantine included."""
    error: float = 0.0
    """The standard error of the log of the share down."""
    levels: Mixture = field(default_factory=Mixture.certain)
    explained: float = 0.0
    """The part of the levels' variance that was taken out, because it is modelled elsewhere."""
    fitted_to: Sample | None = field(default=None, repr=False)
    common_error: float | None = None
    """The part of `error` that holds in bursts too. None where all of it does."""
    since: int = 0
    """The day of the history from which the rate is measured."""
    findings: tuple[Finding, ...] = ()

    @classmethod
    def fit(cls, history: History) -> Self | None:
        """As it is when the history ends. None where too few outages have ended and took time."""
        seen, is_open = lengths(history.outages), history.outages["is_open"].to_numpy(bool)
        if (seen[~is_open] > 0).sum() < FEWEST_REPAIRS or history.exposure() <= seen.sum():
            return None
        regime, start = find_regime(history), history.outages["start"].to_numpy(float)
        present, whole = history.since(regime.since), regime.length_days[start >= regime.since]
        faults = max(len(present.faults()), 1)
        up_share = max(1 - lengths(present.outages).sum() / present.exposure(), 0.01)
        in_service = up_share * present.daily_exposure() @ regime.pace[regime.since :]

        first, pace = regime.bursts_since, regime.pace[regime.bursts_since :]
        sample = Sample(history.since(first), regime.length_days[start >= first], pace)
        error = max(relative_error(sample.history, sample.length_days, pace), regime.error)
        return cls(
            float(faults / in_service),
            float(whole.sum() / faults),
            error,
            burst_levels(*sample),
            fitted_to=sample,
            common_error=regime.error,
            since=regime.since,
            findings=regime.findings,
        )

    @property
    def down_share(self) -> float:
        odds = self.outages_per_day * self.repair_days
        return odds / (1 + odds)

    def shares_down(self) -> Mixture:
        """The chance that a unit is down at a random moment, over bursts and what isn't known."""
        errors = np.full(len(self.levels.values), self.error)
        if self.common_error is not None:
            # Much of the mean's error is how often bursts come, which says nothing of their height.
            usual = 1 / self.levels.values.clip(1)
            still_up = (1 - self.down_share * self.levels.values).clip(0)
            height = _BURST_ERROR * (1 - usual) * still_up
            errors = np.hypot(self.error * usual, height).clip(self.common_error)
        factors = self.levels.blurred(errors)
        return Mixture((self.down_share * factors.values).clip(0, 1), factors.weights)

    def known_exactly(self) -> Self:
        return replace(self, error=0.0, common_error=None)

    def with_error_at_least(self, error: float) -> Self:
        common = None if self.common_error is None else max(self.common_error, error)
        return replace(self, error=max(self.error, error), common_error=common)

    def with_rate_times(self, factor: float) -> Self:
        return replace(self, outages_per_day=self.outages_per_day * factor)

    def with_repairs_times(self, factor: float) -> Self:
        """Shorter repairs leave a burst less time to fade into the mean, so it is fitted again."""
        changed = replace(self, repair_days=self.repair_days * factor)
        if self.fitted_to is None:
            return changed
        sample = self.fitted_to._replace(length_days=self.fitted_to.length_days * factor)
        refitted = replace(changed, levels=burst_levels(*sample), fitted_to=sample)
        return refitted.without_variance(self.explained)

    def without_variance(self, explained: float) -> Self:
        """Narrower levels, as if an independent factor of this variance were divided out."""
        if not explained or not (variance := self.levels.variance):
            return self
        left = max((1 + variance) / (1 + explained) - 1, 0)
        values = 1 + (left / variance) ** 0.5 * (self.levels.values - 1)
        return replace(self, levels=replace(self.levels, values=values), explained=explained)

    def independent(self) -> Self:
        """The textbook's: the same mean, known exactly, and no bursts."""
        return replace(self.known_exactly(), levels=Mixture.certain(), fitted_to=None)
