"""Loads the figures of many weeks at once: for the trend, the noise and the restatements."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, fields
from datetime import date

from fleetgauge.analytics.rates.reliability import Rates, Reliability, Verdict
from fleetgauge.analytics.review.weeks import Week
from fleetgauge.analytics.scope import Scope
from fleetgauge.analytics.training.effective import EffectiveThroughput, effective_throughput_by
from fleetgauge.analytics.training.ledger import Goodput, goodput_by
from fleetgauge.warehouse import Warehouse

_CAUSES = """
    select
        date_trunc('week', occurred_at)::date as monday, basis, failure_class, owner,
        count(*) as interruptions, sum(gpu_hours_lost) as gpu_hours_lost
    from counted_interruptions(?, ?, ?)
    group by all
    order by all
"""
_OCCUPANCY = """
    select monday, occupancy, target_occupancy as target, days
    from weekly_occupancy(?, ?, ?) where occupancy is not null
"""


@dataclass(frozen=True)
class BasisWeek(Reliability):
    """A week of the clusters that share a basis."""

    incident_squares: int
    gpu_hours_lost: float | None
    """All that the week's interruptions cost, also after its end."""

    @property
    def days(self) -> int:
        return (self.observed_to - self.observed_from).days


@dataclass(frozen=True)
class RecentRate(Rates):
    """Several weeks of one basis, taken together."""

    observed_from: date
    target_per_8k_per_day: float
    verdict: Verdict


@dataclass(frozen=True)
class WeekOccupancy:
    occupancy: float
    target: float
    days: int


@dataclass
class WeekFigures:
    by_basis: dict[str | None, BasisWeek] = field(default_factory=dict)
    goodput: Goodput | None = None
    occupancy: WeekOccupancy | None = None
    throughput: EffectiveThroughput | None = None


Weekly = defaultdict[Week, WeekFigures]
"""A week with no records reads as empty."""


def load_weekly(warehouse: Warehouse, first: Week, last: Week, cluster: str | None) -> Weekly:
    scope = Scope(first.monday, last.end, cluster)
    weekly = _reliability(warehouse, scope)
    for goodput in goodput_by(warehouse, "week", scope):
        weekly[Week.of(goodput.observed_from)].goodput = goodput
    for throughput in effective_throughput_by(warehouse, "week", scope):
        if throughput.runs:
            weekly[Week.parse(str(throughput.name)[:10])].throughput = throughput
    for row in warehouse.rows(_OCCUPANCY, scope.arguments):
        week = Week(row.pop("monday"))
        weekly[week].occupancy = WeekOccupancy(**row)
    return weekly


def load_recent(warehouse: Warehouse, scope: Scope) -> list[RecentRate]:
    columns = ", ".join(each.name for each in fields(RecentRate))
    rows = warehouse.rows(f"select {columns} from reliability(?, ?, ?)", scope.arguments)
    return [RecentRate(**row) for row in rows]


def _reliability(warehouse: Warehouse, scope: Scope) -> Weekly:
    weekly: Weekly = defaultdict(WeekFigures)
    causes = defaultdict(list)
    for row in warehouse.rows(_CAUSES, scope.arguments):
        causes[Week(row["monday"]), row["basis"]].append(row)
    for row in warehouse.rows("from reliability(?, ?, ?, grain := 'week')", scope.arguments):
        week = Week.of(row["observed_from"])
        own = causes[week, row["basis"]]
        lost = [each["gpu_hours_lost"] for each in own if each["gpu_hours_lost"] is not None]
        row["gpu_hours_lost"] = sum(lost) if lost or not own else None
        for key, column in (("by_class", "failure_class"), ("by_owner", "owner")):
            counts = Counter[str]()
            for each in own:
                counts[each[column]] += each["interruptions"]
            row[key] = dict(counts.most_common())
        figures = BasisWeek(**{each.name: row[each.name] for each in fields(BasisWeek)})
        weekly[week].by_basis[figures.basis] = figures
    for of_week in weekly.values():
        # As in `status`, clusters with no exposure are the headline only when alone.
        if len(of_week.by_basis) > 1:
            of_week.by_basis.pop(None, None)
    return weekly
