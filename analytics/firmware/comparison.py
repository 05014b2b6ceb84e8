"""The rollout decision: nodes on each version, at the same time and alike in other ways."""

import math
from dataclasses import astuple
from datetime import date, timedelta

from fleetgauge.analytics.firmware.decision import decide, gpu_hours_needed
from fleetgauge.analytics.firmware.doubts import doubts
from fleetgauge.analytics.firmware.estimator import Estimator, Looks
from fleetgauge.analytics.firmware.history import HISTORY_DAYS
from fleetgauge.analytics.firmware.results import Comparison, Look, Ratio, Subject, Tally, finite
from fleetgauge.analytics.firmware.sequence import ALPHA
from fleetgauge.analytics.firmware.strata import Strata, load_strata
from fleetgauge.analytics.firmware.subjects import require_known
from fleetgauge.analytics.firmware.throughput import compare_throughput
from fleetgauge.analytics.ranges import require_between
from fleetgauge.analytics.scope import Scope, require_cluster
from fleetgauge.warehouse import Warehouse


def rate_ratio(warehouse: Warehouse, subject: Subject, scope: Scope | None = None) -> Ratio:
    """The measured ratio of incident rates alone, for a what-if. It is None with no overlap.

    >>> rate_ratio(warehouse, Subject("driver", "570.86", "580.65")).rate_ratio
    """
    strata = _load(warehouse, subject, scope or Scope(), HISTORY_DAYS)
    return _latest(Estimator(strata.exposure).looks(strata.events("incidents")))


def compare(
    warehouse: Warehouse,
    subject: Subject,
    scope: Scope | None = None,
    *,
    margin: float = 0.1,
    throughput_margin: float = 0.02,
    history_days: int = HISTORY_DAYS,
) -> Comparison:
    """Everything that `fleetgauge firmware compare` prints. The margins are fractions."""
    require_between("--margin, a fraction such as 0.1,", margin, 0, 1)
    require_between("--throughput-margin, a fraction such as 0.02,", throughput_margin, 0, 1)
    require_between("--history-days", history_days, 1, 3650)
    scope = scope or Scope()
    strata = _load(warehouse, subject, scope, history_days)
    estimator = Estimator(strata.exposure)
    looks = estimator.looks(strata.events("incidents"))
    overall = _latest(looks)
    speed = compare_throughput(warehouse, subject, scope, strata.since, throughput_margin)
    action, reason = decide(overall, speed, margin)
    is_open = action == "hold" and (overall.high is None or overall.high >= 1 + margin)
    needed = gpu_hours_needed(looks, margin) if is_open else None
    (facts,) = warehouse.rows(
        "select min(observed_to) as observed_to, coalesce(bool_or(simulated), false) as simulated, "
        "if(count(distinct basis) > 1, 'mixed', min(basis)) as basis, "
        "exists (from fct_repairs where list_contains($clusters, cluster)) as has_repairs "
        "from dim_clusters where list_contains($clusters, cluster)",
        {"clusters": strata.clusters or _clusters(warehouse, subject, scope)},
    )
    has_repairs = facts.pop("has_repairs")
    end = min(filter(None, [facts["observed_to"], scope.to_day]), default=None)
    return Comparison(
        subject,
        action,
        reason,
        margin,
        overall,
        by_class=_by_class(estimator, strata),
        replacements=_latest(estimator.looks(strata.events("replacements")))
        if has_repairs
        else None,
        naive=_naive(strata.before_and_after),
        throughput=speed,
        gpu_hours_needed=needed,
        days_needed=_days_needed(needed, looks, strata.first_day, end),
        days_side_by_side=int(looks.days[-1]),
        dispersion=float(looks.dispersion[-1]) if overall.rate_ratio is not None else None,
        stratified_by=strata.stratified_by,
        rollout_at=strata.rollout_at,
        looks=_each_look(looks, strata.first_day),
        notes=doubts(warehouse, subject, scope, strata),
        **facts,
    )


def _load(warehouse: Warehouse, subject: Subject, scope: Scope, history_days: int) -> Strata:
    require_cluster(warehouse, scope.cluster)
    require_known(warehouse, subject)
    return load_strata(warehouse, subject, scope, history_days)


def _clusters(warehouse: Warehouse, subject: Subject, scope: Scope) -> list[str]:
    rows = warehouse.rows(
        "select distinct cluster from version_spans($subject, $baseline, $candidate, $cluster)",
        subject.arguments | {"cluster": scope.cluster},
    )
    return [row["cluster"] for row in rows]


def _latest(looks: Looks, alpha: float = ALPHA) -> Ratio:
    low, high = looks.limits(alpha)
    return Ratio(
        float(looks.baseline_events[-1]),
        float(looks.candidate_events[-1]),
        float(looks.baseline_gpu_hours[-1]),
        float(looks.candidate_gpu_hours[-1]),
        finite(looks.evidence.ratio[-1]),
        float(low[-1]) if looks.is_judged[-1] else None,
        finite(high[-1]),
    )


def _by_class(estimator: Estimator, strata: Strata) -> dict[str, Ratio]:
    """The classes share the 5% between them, or one in a dozen would stand out by chance."""
    names = sorted(strata.rows["failure_class"].dropna().unique())
    found = {
        name: _latest(estimator.looks(strata.events("incidents", name)), ALPHA / len(names))
        for name in names
    }
    counts = {name: r.baseline_events + r.candidate_events for name, r in found.items()}
    return {name: found[name] for name in sorted(names, key=lambda n: -counts[n]) if counts[name]}


def _naive(tally: Tally) -> Ratio:
    before, after, hours_before, hours_after = astuple(tally)
    if not (before and hours_before and hours_after):
        return Ratio(before, after, hours_before, hours_after, None, None, None)
    ratio = after / hours_after / (before / hours_before)
    width = math.exp(min(1.96 * math.sqrt(1 / after + 1 / before), 50)) if after else None
    low, high = (ratio / width, ratio * width) if width else (None, None)
    return Ratio(before, after, hours_before, hours_after, ratio, low, high)


def _days_needed(
    needed: float | None, looks: Looks, first_day: date | None, end: date | None
) -> int | None:
    """At the last week's pace. None where the versions no longer run side by side."""
    hours = [0, *(looks.baseline_gpu_hours + looks.candidate_gpu_hours)]
    if not (needed and first_day and end) or (end - first_day).days > len(hours):
        return None
    days = min(len(hours) - 1, 7)
    pace = (hours[-1] - hours[-1 - days]) / days
    return math.ceil(needed / pace) if pace > 0 else None


def _each_look(looks: Looks, first_day: date | None) -> list[Look]:
    if first_day is None:
        return []
    rows = zip(looks.evidence.ratio, *looks.limits(), looks.is_judged, strict=True)
    return [
        Look(first_day + timedelta(day), finite(ratio), finite(low), finite(high))
        for day, (ratio, low, high, is_judged) in enumerate(rows)
        if is_judged
    ]
