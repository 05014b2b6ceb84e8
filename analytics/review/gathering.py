"""Gathers everything that a week's review says."""

from dataclasses import dataclass
from datetime import UTC, date, datetime

from fleetgauge.analytics import actions as acting
from fleetgauge.analytics import data_quality, firmware
from fleetgauge.analytics.capacity.occupancy import occupancy
from fleetgauge.analytics.rates.lasting import LastingChange, lasting_change
from fleetgauge.analytics.rates.reliability import Group, Note, reliability_by, status
from fleetgauge.analytics.review import archive, costs, coverage
from fleetgauge.analytics.review.drivers import Driver, drivers
from fleetgauge.analytics.review.headline import RECENT_WEEKS, Figure, headline
from fleetgauge.analytics.review.issuing import Issue, issue
from fleetgauge.analytics.review.rollouts import Decision, FleetChange, decide, fleet_changes
from fleetgauge.analytics.review.spare_cover import SpareCover, spare_cover
from fleetgauge.analytics.review.weekly import WeekFigures, load_recent, load_weekly
from fleetgauge.analytics.review.weeks import Week, choose_week, load_windows
from fleetgauge.analytics.scope import Scope, is_simulated, require_cluster
from fleetgauge.analytics.training import ledger
from fleetgauge.analytics.training.ledger import Ledger
from fleetgauge.warehouse import Warehouse, Workspace
from fleetgauge.warehouse.workspace.settings import Metrics, ReviewSettings


@dataclass(frozen=True)
class ClusterWeek:
    rates: Group
    last_per_8k_per_day: float | None
    goodput: float | None
    occupancy: float | None
    log_coverage: float | None
    goodput_low: float | None
    goodput_high: float | None


@dataclass(frozen=True)
class Gaps:
    attribution: data_quality.AttributionGaps
    findings: list[data_quality.Finding]
    """These two are of the week. The questions are of the workspace as it is now."""
    unanswered: list[data_quality.Question]


@dataclass(frozen=True)
class Review:
    """All is as of the week's end, but for `actions`, `blind_spots` and most of `gaps`."""

    week: Week
    cluster: str | None
    settings: ReviewSettings
    thresholds: Metrics
    simulated: bool
    is_stale: bool
    """The workspace has changed since the build that this was read from."""
    records_to: date | None
    """The day after the newest records."""
    issue: Issue
    partial: list[Note]
    """Why the week is not whole."""
    cautions: list[Note]
    """Why it may not compare with last week."""
    doubts: list[Note]
    """Flaws in the data that skew the figures."""
    ledger: Ledger
    trend: dict[Week, WeekFigures]
    """Oldest first, up to this week."""
    headline: list[Figure]
    lasting: list[LastingChange]
    clusters: list[ClusterWeek]
    drivers: list[Driver]
    incidents: list[costs.Incident]
    accounts: list[costs.Account]
    changes: list[FleetChange]
    decisions: list[Decision]
    undecided_rollouts: int
    """Recent ones past `most_rows`, which were not compared."""
    versions: list[firmware.Rollout]
    spare_cover: list[SpareCover]
    actions: list[acting.Action]
    blind_spots: list[str]
    gaps: Gaps

    @property
    def this_week(self) -> WeekFigures:
        return self.trend[self.week]

    @property
    def last_week(self) -> WeekFigures:
        return self.trend[self.week.plus(-1)]


def weekly_review(
    warehouse: Warehouse,
    week: Week | None = None,
    cluster: str | None = None,
    *,
    now: datetime | None = None,
) -> Review:
    """The figures of `fleetgauge review`, by default of the last week that has ended.

    It writes nothing; `publish` keeps the figures.
    """
    require_cluster(warehouse, cluster)
    now = now or datetime.now(UTC).replace(microsecond=0)
    settings, windows = warehouse.workspace.settings().review, load_windows(warehouse, cluster)
    week = choose_week(windows, week, now.date())
    scope, before = week.scope(cluster), week.plus(-1)
    published = archive.read_editions(warehouse.workspace, cluster)
    history = [week.plus(-back) for back in range(settings.noise_weeks + 1, -1, -1)]
    shown = [week.plus(-back) for back in range(settings.trend_weeks - 1, -1, -1)]
    weekly = load_weekly(warehouse, min(history[0], shown[0], *published), week, cluster)
    this, last = weekly[week], weekly[before]
    records_to = max((window.observed_to for window in windows), default=None)
    had_ended = bool(records_to and week.end <= min(records_to, now.date()))
    logs = [coverage.log_coverage(warehouse, each, cluster) for each in (before, week)]
    changes = fleet_changes(warehouse, shown[0], week, cluster)
    recent = fleet_changes(warehouse, week.plus(1 - settings.rollout_weeks), week, cluster)
    recent.sort(key=lambda change: change.latest_at, reverse=True)
    covers = (
        spare_cover(warehouse, week, name, settings.spare_cover, settings.spare_nodes.get(name))
        for name in (window.cluster for window in windows if window.days_in(week))
    )
    bases, longer = this.by_basis, Scope(week.plus(1 - RECENT_WEEKS).monday, week.end, cluster)
    judged = [basis for basis, own in bases.items() if own.verdict != "unknown"]
    lasting = list(filter(None, (lasting_change(warehouse, scope, b, week.end) for b in judged)))
    week_ledger = ledger.goodput_ledger(warehouse, scope)
    return Review(
        week,
        cluster,
        settings,
        warehouse.workspace.settings().metrics,
        simulated=is_simulated(warehouse, cluster),
        is_stale=not warehouse.is_current(),
        records_to=records_to,
        issue=issue(warehouse, week, cluster, weekly, published, had_ended=had_ended, now=now),
        partial=coverage.partial_notes(warehouse, windows, week, this, now.date()),
        cautions=coverage.unlike_weeks(windows, week, logs, settings.coverage_tolerance)
        + coverage.unlike_goodput(last, this, settings.coverage_tolerance),
        doubts=status(warehouse, scope).notes + (week_ledger.notes if this.goodput else []),
        ledger=week_ledger,
        trend={each: weekly[each] for each in shown},
        headline=headline(
            [weekly[each] for each in history],
            load_recent(warehouse, longer),
            lasting,
            settings.burst_factor,
        ),
        lasting=lasting,
        clusters=_by_cluster(warehouse, week, cluster, logs[-1]),
        drivers=[d for b, own in bases.items() for d in drivers(own, last.by_basis.get(b))],
        incidents=[each for b in bases for each in costs.incidents(warehouse, scope, b)],
        accounts=[
            each
            for b in bases
            for each in costs.accounts(warehouse, scope, b, last.by_basis.get(b))
        ],
        changes=changes,
        decisions=[decide(warehouse, c, week, cluster) for c in recent[: settings.most_rows]],
        undecided_rollouts=len(recent[settings.most_rows :]),
        versions=firmware.rollouts(warehouse, scope),
        spare_cover=list(filter(None, covers)),
        actions=acting.actions(warehouse, cluster),
        blind_spots=acting.blind_spots(warehouse, cluster),
        gaps=_gaps(warehouse, week, cluster),
    )


def publish(workspace: Workspace, review: Review) -> None:
    """Keep a review's figures for later ones to check, unless they are kept already.

    Hold `workspace.lock()` from before `weekly_review`, so that no other edition comes between.
    """
    if review.issue.has_figures and review.issue.is_new:
        archive.keep_edition(workspace, review.week, review.cluster, review.issue.edition)


def _by_cluster(
    warehouse: Warehouse, week: Week, cluster: str | None, logs: dict[str, float]
) -> list[ClusterWeek]:
    scope, earlier = week.scope(cluster), week.plus(-1).scope(cluster)
    last = {g.name: g.per_8k_per_day for g in reliability_by(warehouse, "cluster", earlier)}
    goodput = {g.name: g for g in ledger.goodput_by(warehouse, "cluster", scope)}
    busy = {each.cluster: each.occupancy for each in occupancy(warehouse, scope).clusters}
    return [
        ClusterWeek(
            group,
            last.get(group.name),
            own.goodput if (own := goodput.get(group.name)) else None,
            busy.get(str(group.name)),
            logs.get(str(group.name)),
            own.goodput_low if own else None,
            own.goodput_high if own else None,
        )
        for group in reliability_by(warehouse, "cluster", scope)
    ]


def _gaps(warehouse: Warehouse, week: Week, cluster: str | None) -> Gaps:
    return Gaps(
        data_quality.attribution_gaps(warehouse, week.scope(cluster)),
        data_quality.findings(warehouse, week.scope(cluster)),
        [each for each in data_quality.questions(warehouse) if not each.answerable],
    )
