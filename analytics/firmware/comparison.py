"""The rollout decision: nodes on each version, at the same time and alike in other ways."""

import math
from datetime import date, datetime, timedelta

import numpy as np

from fleetgauge.analytics.firmware.boots import BOOT_MARGIN, judge_boots
from fleetgauge.analytics.firmware.boundary import PLANNED_DAYS
from fleetgauge.analytics.firmware.caveats import doubts, untrusted
from fleetgauge.analytics.firmware.decision import (
    WIDEST_MARGIN,
    decide,
    excluded_rise_by_end,
    gpu_hours_needed,
)
from fleetgauge.analytics.firmware.estimator import FEWEST_DAYS, Looks
from fleetgauge.analytics.firmware.likeness import HISTORY_DAYS
from fleetgauge.analytics.firmware.loading import loaded, usual_boot_share
from fleetgauge.analytics.firmware.precursors import compare_precursors
from fleetgauge.analytics.firmware.rates import Rates
from fleetgauge.analytics.firmware.reach import find_reach
from fleetgauge.analytics.firmware.repeats import judge_repeats
from fleetgauge.analytics.firmware.results import Comparison, Look, Ratio, Subject, finite
from fleetgauge.analytics.firmware.strata import daily
from fleetgauge.analytics.firmware.subjects import require_known
from fleetgauge.analytics.firmware.throughput import compare_throughput
from fleetgauge.analytics.firmware.timeline import DAY, NEVER
from fleetgauge.analytics.ranges import require_between
from fleetgauge.analytics.scope import Scope, require_cluster
from fleetgauge.warehouse import Warehouse
from fleetgauge.warehouse.query.cached import cached_per_build

_EPOCH = datetime(1970, 1, 1)
_BEFORE = timedelta(days=90)
_FACTS = """
    select min(observed_to) as observed_to, coalesce(bool_or(simulated), false) as simulated,
        if(count(distinct basis) > 1, 'mixed', min(basis)) as basis,
        exists (from fct_repairs where list_contains($clusters::varchar[], cluster)) as has_repairs
    from dim_clusters where list_contains($clusters::varchar[], cluster)
"""


def rate_ratio(warehouse: Warehouse, subject: Subject, scope: Scope | None = None) -> Ratio:
    """The measured ratio of incident rates alone, for a what-if. It is None with no overlap.

    >>> rate_ratio(warehouse, Subject("driver", "570.86", "580.65")).rate_ratio
    """
    scope = scope or Scope()
    require_cluster(warehouse, scope.cluster)
    require_known(warehouse, subject)
    with loaded(warehouse, subject, scope, HISTORY_DAYS) as load:
        return Rates(load.records).overall


@cached_per_build
def compare(
    warehouse: Warehouse,
    subject: Subject,
    scope: Scope | None = None,
    *,
    margin: float = 0.1,
    throughput_margin: float = 0.02,
    history_days: int = HISTORY_DAYS,
    planned_days: int = PLANNED_DAYS,
    boot_margin: float = BOOT_MARGIN,
) -> Comparison:
    """Everything that `fleetgauge firmware compare` prints. The margins are fractions."""
    require_between("--margin, a fraction such as 0.1,", margin, 0, WIDEST_MARGIN)
    require_between("--throughput-margin, a fraction such as 0.02,", throughput_margin, 0, 1)
    require_between("--boot-margin, a fraction such as 0.05,", boot_margin, 0, 1)
    require_between("--history-days", history_days, 1, 3650)
    require_between("--days", planned_days, FEWEST_DAYS, 3650)
    scope = scope or Scope()
    require_cluster(warehouse, scope.cluster)
    require_known(warehouse, subject)
    with loaded(warehouse, subject, scope, history_days) as load:
        rates = Rates(load.records, planned_days)
        naive = _naive(rates)
        precursors = compare_precursors(warehouse, rates, load.nodes, scope.cluster)
        usual = usual_boot_share(warehouse, load, scope)
        notes = doubts(warehouse, subject, scope, load, rates)
        unsupported = untrusted(warehouse, scope, load)
    overall, looks = rates.overall, rates.looks
    found = load.records, rates.upgrades, rates.likeness
    boots = judge_boots(*found, usual, boot_margin)
    repeats = judge_repeats(*found, overall.rate_ratio or 1, margin)
    reach = find_reach(load.records, rates.upgrades)
    began = int(load.records.nodes.rollout_at.min(initial=NEVER))
    rollout_at = _EPOCH + timedelta(seconds=began) if began < NEVER else None
    since = rollout_at - _BEFORE if rollout_at else None
    speed = compare_throughput(warehouse, subject, scope, since, throughput_margin)
    action, reason = decide(overall, speed, margin, boots, repeats, reach.stage, unsupported)

    is_open = action == "hold" and (overall.high is None or overall.high >= 1 + margin)
    # Where snapshots leave the order of events in doubt, more days would not decide.
    is_open &= not rates.is_doubtful
    needed = gpu_hours_needed(looks, margin, planned_days) if is_open else None
    (facts,) = warehouse.rows(_FACTS, {"clusters": load.clusters})
    has_repairs = facts.pop("has_repairs")
    first_day = _EPOCH.date() + timedelta(rates.strata.first_day)
    end = min(filter(None, [facts["observed_to"], scope.to_day]), default=None)
    return Comparison(
        subject,
        action,
        reason,
        margin,
        overall,
        by_class=rates.by_class,
        replacements=rates.replacements if has_repairs else None,
        naive=naive,
        throughput=speed,
        gpu_hours_needed=needed,
        days_needed=_days_needed(needed, looks, first_day, end),
        days_side_by_side=int(looks.days[-1]),
        dispersion=float(looks.dispersion[-1]) if overall.rate_ratio is not None else None,
        stratified_by=["day", "cluster", "platform", "age", "node_faults"]
        + ["rack_faults"] * rates.likeness.by_rack,
        rollout_at=rollout_at,
        looks=_each_look(rates, first_day),
        notes=notes,
        planned_days=planned_days,
        excluded_rise=None if overall.high is None else max(overall.high - 1, 0),
        excluded_rise_by_end=excluded_rise_by_end(looks, planned_days) if is_open else None,
        as_assigned=rates.as_assigned,
        reach=reach,
        boots=boots,
        boot_margin=boot_margin,
        repeats=repeats,
        precursors=precursors,
        **facts,
    )


def _naive(rates: Rates) -> Ratio:
    """The upgraded nodes after against before, with repeats and failed boots counted too."""
    records, spans, events = rates.records, rates.upgrades.spans, rates.records.events
    since = records.nodes.rollout_at - _BEFORE.days * DAY
    is_upgraded = np.zeros(len(since), bool)
    is_upgraded[spans.node[spans.is_candidate]] = True
    spans = spans.where(is_upgraded[spans.node])
    start = np.maximum(spans.start, since[spans.node])
    end = np.minimum(spans.end, records.nodes.observed_to[spans.node])
    side, _, gpu_hours = daily(records.steps(spans.node, start, end, spans.is_candidate * 1))
    hours_before, hours_after = map(float, np.bincount(side, gpu_hours, 2))
    events = events.where(
        is_upgraded[events.node] & (events.at > since[events.node]) & (events.incident >= 0)
    )
    _, before, after = map(
        float, np.bincount(rates.upgrades.side(events.node, events.at) + 1, events.share, 3)
    )
    if not (before and hours_before and hours_after):
        return Ratio(before, after, hours_before, hours_after, None, None, None)
    ratio = after / hours_after / (before / hours_before)
    width = math.exp(min(1.96 * math.sqrt(1 / after + 1 / before), 50)) if after else None
    low, high = (ratio / width, ratio * width) if width else (None, None)
    return Ratio(before, after, hours_before, hours_after, ratio, low, high)


def _days_needed(
    needed: float | None, looks: Looks, first_day: date, end: date | None
) -> int | None:
    """At the last week's pace. None where the versions no longer run side by side."""
    hours = [0, *(looks.baseline_gpu_hours + looks.candidate_gpu_hours)]
    if not (needed and end) or (end - first_day).days > len(hours):
        return None
    days = min(len(hours) - 1, 7)
    pace = (hours[-1] - hours[-1 - days]) / days
    return math.ceil(needed / pace) if pace > 0 else None


def _each_look(rates: Rates, first_day: date) -> list[Look]:
    rows = zip(
        rates.looks.evidence.ratio, rates.low, rates.high, rates.looks.is_judged, strict=True
    )
    return [
        Look(first_day + timedelta(day), finite(ratio), finite(low), finite(high))
        for day, (ratio, low, high, is_judged) in enumerate(rows)
        if is_judged
    ]
