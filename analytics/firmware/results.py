"""What a comparison is of, and what it finds. None always means "not known"."""

import math
from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal

from fleetgauge.analytics.rates.reliability import Note
from fleetgauge.warehouse import UsageError

Verdict = Literal["better", "worse", "undecided"]
Action = Literal["proceed", "hold", "roll_back", "finished"]
Stage = Literal["running", "finished", "withdrawn", "superseded"]
Concern = Literal["none", "hold", "roll_back"]


@dataclass(frozen=True)
class Subject:
    """Two versions of a component or, with no versions, the name of a row of `changes`."""

    name: str
    baseline: str | None = None
    candidate: str | None = None

    def __post_init__(self) -> None:
        if (self.baseline is None) != (self.candidate is None):
            raise UsageError("Give both --baseline and --candidate.")
        if self.candidate is not None and self.candidate.lower() == str(self.baseline).lower():
            raise UsageError(f"--baseline and --candidate are both {self.candidate}.")

    @property
    def is_change(self) -> bool:
        return self.candidate is None

    @property
    def arguments(self) -> dict[str, object]:
        return {"subject": self.name, "baseline": self.baseline, "candidate": self.candidate}


@dataclass(frozen=True)
class Tally:
    """An incident that may have come from either version is shared, so counts can be fractions."""

    baseline_events: float
    candidate_events: float
    baseline_gpu_hours: float
    candidate_gpu_hours: float


@dataclass(frozen=True)
class Ratio(Tally):
    """The candidate's rate over the baseline's, with 95% limits. Under 1 is better."""

    rate_ratio: float | None
    low: float | None
    high: float | None

    @property
    def verdict(self) -> Verdict:
        if self.high is not None and self.high < 1:
            return "better"
        return "worse" if self.low is not None and self.low > 1 else "undecided"


@dataclass(frozen=True)
class Look:
    """The ratio as it stood at the end of a day."""

    day: date
    rate_ratio: float | None
    low: float | None
    high: float | None


@dataclass(frozen=True)
class Throughput:
    """The candidate's training speed over the baseline's. Over 1 is faster."""

    status: Literal["holds", "falls", "undecided", "unmeasured"]
    baseline_attempts: int = 0
    candidate_attempts: int = 0
    ratio: float | None = None
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class Boots:
    """Upgrades to the candidate, and those that a fault followed at once."""

    upgrades: int
    failed: int
    share: float | None = None
    """Of the upgrades, less the faults that would have come in that time anyway."""
    low: float | None = None
    high: float | None = None
    usual_share: float | None = None
    """That of these nodes' other upgrades."""
    is_timed: bool = True
    """False where most are known only from snapshots or dates, so a fault may have come first."""
    concern: Concern = "none"


@dataclass(frozen=True)
class Repeats:
    """Faults, and those that another followed within `refail_days` of the node's return."""

    baseline_faults: int = 0
    baseline_repeats: int = 0
    candidate_faults: int = 0
    candidate_repeats: int = 0
    ratio: float | None = None
    low: float | None = None
    high: float | None = None
    against_history: bool = False
    """Whether the baseline's are from before the rollout, as too few stayed on it after a fault."""
    concern: Concern = "none"


@dataclass(frozen=True)
class Reach:
    """How far the rollout has come, in nodes."""

    stage: Stage
    upgraded: int
    on_candidate: int
    waiting: int
    """On the baseline and never upgraded, on a platform that has had the candidate."""
    rolled_back: int
    rolled_back_after_fault: int


@dataclass(frozen=True)
class Comparison:
    subject: Subject
    action: Action
    reason: str
    margin: float
    overall: Ratio
    by_class: dict[str, Ratio]
    replacements: Ratio | None
    naive: Ratio
    """The upgraded nodes after against before, with an ordinary interval. It decides nothing."""
    throughput: Throughput
    gpu_hours_needed: float | None
    days_needed: int | None
    days_side_by_side: int
    dispersion: float | None
    stratified_by: list[str]
    rollout_at: datetime | None
    observed_to: date | None
    """The day after the last that every compared cluster has records for."""
    basis: str | None
    simulated: bool
    looks: list[Look]
    notes: list[Note]
    planned_days: int
    excluded_rise: float | None
    """A rise in incidents of more than this fraction is excluded so far."""
    excluded_rise_by_end: float | None
    """The same on the last planned day, if the rates and the pace stay."""
    as_assigned: Ratio
    """With each node that was rolled back still counted for the candidate."""
    reach: Reach
    boots: Boots
    boot_margin: float
    repeats: Repeats
    precursors: dict[str, Ratio]


def finite(number: float) -> float | None:
    return float(number) if math.isfinite(number) else None
