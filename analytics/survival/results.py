"""What the survival analyses return. Ages are in days, intervals are 95%, and None is unknown."""

import math
from dataclasses import dataclass, field
from datetime import date
from typing import Literal

DAYS_PER_YEAR = 365.25

Pattern = Literal["infant_mortality", "wear_out", "falling", "rising", "undecided"]
Cause = Literal["age", "date", "unknown"]
Verdict = Literal["worse", "better", "undecided", "no_comparison"]
Doubt = Literal["age_or_date", "cluster", "other_dimension"]
"""What a difference between groups can't be told apart from."""


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class AgeBand:
    """The failures between two ages, as seen and as the Weibull fit has them."""

    from_days: float
    to_days: float
    unit_days: float
    failures: int
    fitted_failures: float


@dataclass(frozen=True)
class Change:
    """A step in the calendar."""

    day: date
    ratio: float
    """The rate from that day, over the rate before."""


@dataclass(frozen=True)
class Weibull:
    """Failures per unit by age t are (t ÷ scale) ^ shape: a power law, for units that go on."""

    shape: float
    shape_low: float
    shape_high: float
    scale_days: float
    scale_low_days: float
    scale_high_days: float
    pattern: Pattern
    """Where age can't be told from the date, only `falling` or `rising` can be said."""
    failures: int
    dead_on_arrival: int
    """Failures at age zero, which no Weibull can hold and the fit leaves out."""
    youngest_days: float
    oldest_days: float
    """The fit has seen no age outside these two."""
    reference_days: float
    covariance: tuple[tuple[float, float], tuple[float, float]]
    """Of the log of the hazard at `reference_days`, and the log of the shape."""
    bands: list[AgeBand]
    fits_well: bool
    trend_follows: Cause | None = None
    """What a smooth change of rate follows. None where there is none, or there are no dates."""
    is_steady: bool = False
    """Of a trend whose cause is unknown: no step in the calendar, nor any two, can stand for it."""
    changes: list[Change] = field(default_factory=list)
    """The shape allows for these."""

    def expected_failures(self, from_days: float, to_days: float) -> Estimate:
        """Failures per unit in service between two ages, with limits by the delta method."""
        value, slope = self.failures_and_slope(from_days, to_days)
        if value <= 0:
            return Estimate(0.0, 0.0, 0.0)
        spread = math.exp(1.96 * self.standard_error(1, slope / value))
        return Estimate(value, value / spread, value * spread)

    def failures_and_slope(self, from_days: float, to_days: float) -> tuple[float, float]:
        """Failures per unit between two ages, and their derivative by the log of the shape."""
        value = slope = 0.0
        for sign, age in ((-1, from_days), (1, to_days)):
            if age > 0:
                total = sign * (age / self.scale_days) ** self.shape
                value += total
                slope += total * (self.shape * math.log(age / self.reference_days) - 1)
        return value, slope

    def standard_error(self, by_level: float, by_shape: float) -> float:
        """Of a figure with these derivatives by the two terms of `covariance`."""
        (level, both), (_, shape) = self.covariance
        return math.sqrt(by_level**2 * level + 2 * by_level * by_shape * both + by_shape**2 * shape)


@dataclass(frozen=True)
class NodeHazard:
    """How the rate of a node's own faults depends on its age."""

    fit: Weibull | None
    statement: str
    """What the fit means or, where there is none, why not."""
    nodes: int
    faults: int
    node_days: float
    simulated: bool


@dataclass(frozen=True)
class CurvePoint:
    """The share of units with no failure yet, from this age to the next point's."""

    age_days: float
    survival: float
    low: float
    high: float
    at_risk: int


@dataclass(frozen=True)
class Curve:
    """Kaplan-Meier. Where it starts after age zero, it is of units that had lasted until then."""

    from_days: float
    to_days: float
    median_days: float | None
    at: dict[str, CurvePoint | None]
    """None at an age that the curve doesn't reach."""
    points: list[CurvePoint]


@dataclass(frozen=True)
class Risk:
    """One class among those that compete to be a unit's first failure."""

    cause: str | None
    first_failures: int
    incidence: dict[str, Estimate | None]
    """The share of units whose first failure was of this class, by each age."""


@dataclass(frozen=True)
class Recurrence:
    units_by_failures: dict[str, int]
    mean_failures: dict[str, Estimate | None]
    """Per unit, by each age."""
    ratio_after_failure: Estimate | None
    """The rate of units that have failed before, against that of others of their age."""


@dataclass(frozen=True)
class Cox:
    reference: str | None
    ratios: dict[str | None, Estimate]
    """Groups that can't be compared with the reference are absent."""
    proportional_p: float | None
    is_proportional: bool | None
    split_days: float | None
    earlier: dict[str | None, Estimate]
    later: dict[str | None, Estimate]
    """Where hazards aren't proportional, the ratios up to `split_days` and after it."""
    confounded_with: dict[str | None, Doubt] = field(default_factory=dict)
    is_dated: bool = False
    """Whether groups were compared on the same dates, and not only at the same ages."""


@dataclass(frozen=True)
class BurnIn:
    """What starting service `extra_days` older would save over the first `horizon_days`."""

    extra_days: float
    horizon_days: float
    share_avoided: Estimate
    avoided_per_1000_units: Estimate
    burn_in_days_per_failure_avoided: float


@dataclass(frozen=True)
class Lives:
    """The figures of one group of units."""

    group: str | None
    units: int
    failures: int
    unit_years: float
    failures_per_unit_year: Estimate
    curve: Curve
    weibull: Weibull | None
    statement: str
    """What the Weibull fit means or, where there is none, why not."""
    burn_in: list[BurnIn]
    risks: list[Risk]


@dataclass(frozen=True)
class Survival:
    kind: str
    by: str | None
    ages_known: bool
    simulated: bool
    ages: dict[str, float]
    overall: Lives | None
    groups: list[Lives]
    cox: Cox | None
    cox_statement: str | None
    recurrence: Recurrence | None
    notes: list[str]


@dataclass(frozen=True)
class Score:
    """One group against the rest of the fleet."""

    group: str | None
    units: int
    failures: int
    exposure_years: float
    rate: Estimate
    """Failures per year of exposure, unadjusted."""
    ratio: Estimate | None
    """Against the other groups, on the same dates and at the same ages."""
    like_for_like: Estimate | None
    """The same, also within each value of the scorecard's other dimensions."""
    verdict: Verdict
    confounded_with: Doubt | None = None
    """Why the verdict is undecided, where more failures alone would not settle it."""


@dataclass(frozen=True)
class Scorecard:
    kind: str
    exposure: str
    """What a year of exposure is a year of."""
    simulated: bool
    dimensions: dict[str, list[Score]]
    notes: list[str]
