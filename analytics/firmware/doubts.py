"""Reasons to doubt a comparison, and whether its data is too old to act on."""

from datetime import UTC, date, datetime, time

from fleetgauge.analytics.firmware.results import Comparison, Subject
from fleetgauge.analytics.firmware.strata import FEWEST_RACKS, Strata
from fleetgauge.analytics.ranges import require_between
from fleetgauge.analytics.recorded_faults import RECORDED_FAULTS
from fleetgauge.analytics.reliability import Note
from fleetgauge.analytics.scope import Scope
from fleetgauge.warehouse import Warehouse

_SHORT_HISTORY_DAYS = 14
_SPANS = """
    spans as materialized (
        from version_spans($subject, $baseline, $candidate, $cluster)
        where started_at < coalesce($to_day::timestamp, 'infinity')
    ),
    upgrades as (
        select cluster, node, min(device) as device, min(started_at) as upgraded_at
        from spans
        where is_candidate and started_at >= $rollout_at::timestamp
        group by all
    )
"""
_COMPANIONS = f"""
    with {_SPANS},
    others as (
        select cluster, node, component as name, valid_from as changed_at
        from fct_firmware_history where previous_version is not null
        union all
        select cluster, node, name, started_at from fct_change_nodes
    )
    select name, count(distinct (upgrades.cluster, upgrades.node))
        / (select count(*) from upgrades) as share
    from upgrades
    inner join others on others.cluster = upgrades.cluster and others.node = upgrades.device
    where lower(name) != lower($subject) and abs(epoch(changed_at - upgraded_at)) <= 86400
    group by name having share >= 0.5 order by name
"""
# Against the same nodes' week before that, so that a worst-first order alone is not flagged.
_AFTER_FAULTS = f"""
    with {_SPANS},
    gaps as (
        select cluster, node, epoch(upgraded_at - started_at) / 86400 as days
        from upgrades inner join {RECORDED_FAULTS} using (cluster, node)
        where started_at >= $rollout_at::timestamp and upgraded_at >= $rollout_at + interval 14 day
    )
    select count(distinct (cluster, node)) filter (days >= 0 and days < 7) as last_week,
        count(distinct (cluster, node)) filter (days >= 7 and days < 14) as week_before
    from gaps
"""
_UNPLACED = f"""
    with {_SPANS},
    incidents as (
        select count(distinct is_candidate) = 2 or count(shares.node) = 0 as is_unplaced
        from incident_shares() as shares
        left join spans on spans.cluster = shares.cluster and spans.node = shares.node
            and occurred_at >= started_at and occurred_at < ended_at
        where list_contains($clusters, shares.cluster) and occurred_at >= $rollout_at::timestamp
            and occurred_at < coalesce($to_day::timestamp, 'infinity')
        group by shares.cluster, incident_id
        having is_unplaced or count(is_candidate) > 0
    )
    select count(*) filter (is_unplaced) as unplaced, count(*) as incidents from incidents
"""


def doubts(warehouse: Warehouse, subject: Subject, scope: Scope, strata: Strata) -> list[Note]:
    of_data = warehouse.rows(
        "select cluster, note, message from mart_data_notes where affects_figures "
        "and coalesce(list_contains(?::varchar[], cluster), true) order by cluster, note",
        [strata.clusters],
    )
    found = {} if strata.rows.empty else _of_design(warehouse, subject, scope, strata)
    return [*(Note(None, *note) for note in found.items()), *(Note(**row) for row in of_data)]


def _of_design(
    warehouse: Warehouse, subject: Subject, scope: Scope, strata: Strata
) -> dict[str, str]:
    found = {}
    if strata.history_days < _SHORT_HISTORY_DAYS:
        found["short_history"] = (
            f"Only {strata.history_days:.0f} day(s) of faults before the rollout are known. If "
            "the worst nodes went first, the candidate looks worse than it is."
        )
    if strata.fewest_racks is not None and strata.fewest_racks < FEWEST_RACKS:
        found["few_racks"] = (
            f"One side has only {strata.fewest_racks} rack(s), switch(es) or lone node(s), so "
            "what is peculiar to them can pass for an effect."
        )
    period = {"cluster": scope.cluster, "to_day": scope.to_day, "rollout_at": strata.rollout_at}
    parameters = subject.arguments | period
    for row in warehouse.rows(_COMPANIONS, parameters):
        found[f"changed_together:{row['name']}"] = (
            f"{row['share']:.0%} of the upgraded nodes had {row['name']} changed within a day, so "
            "the ratio is that of both together."
        )
    (gaps,) = warehouse.rows(_AFTER_FAULTS, parameters)
    last, earlier = gaps["last_week"], gaps["week_before"]
    if last - earlier > 3 * (last + earlier) ** 0.5:
        found["upgraded_after_faults"] = (
            f"{last:,} nodes had a fault in the week before their upgrade, against {earlier:,} a "
            "week earlier. Faults recur, so upgrading at repair makes the candidate look worse."
        )
    (counts,) = warehouse.rows(_UNPLACED, parameters | {"clusters": strata.clusters})
    if counts["unplaced"] > 0.1 * counts["incidents"]:
        found["unplaced_incidents"] = (
            f"{counts['unplaced']:,} of {counts['incidents']:,} incidents can't be tied to one "
            "side, which can hide a difference. Ingest faults or kernel logs that name the node."
        )
    return found


def staleness(
    warehouse: Warehouse,
    comparison: Comparison,
    max_age_hours: float,
    to_day: date | None = None,
    now: datetime | None = None,
) -> str | None:
    """Why the data is too old for a gate, if it is. Age counts back from now, or from `to_day`."""
    require_between("--max-age-hours", max_age_hours, 0, 1e7)
    if not warehouse.is_current():
        return "the workspace has changed since the last build; run `fleetgauge build`"
    for note in comparison.notes:
        if note.note.startswith("dead_feed:"):
            return f"the source {note.note.partition(':')[2]} failed its last refresh"
    if comparison.observed_to is None:
        return None
    now = now or datetime.now(UTC)
    due = min(now, datetime.combine(to_day, time(), UTC)) if to_day else now
    hours = (due - datetime.combine(comparison.observed_to, time(), UTC)).total_seconds() / 3600
    if hours > max_age_hours:
        return f"the records end {hours:,.0f} hours early, past --max-age-hours {max_age_hours:g}"
    return None
