"""Reasons to doubt a comparison, and whether its data is too old to act on."""

from datetime import UTC, date, datetime, time

import numpy as np

from fleetgauge.analytics.firmware.loading import Loaded
from fleetgauge.analytics.firmware.rates import Rates
from fleetgauge.analytics.firmware.results import Comparison, Subject
from fleetgauge.analytics.firmware.strata import FEWEST_RACKS
from fleetgauge.analytics.firmware.timeline import DAY, NEVER
from fleetgauge.analytics.ranges import require_between
from fleetgauge.analytics.rates.reliability import Note
from fleetgauge.analytics.scope import Scope
from fleetgauge.warehouse import Warehouse

_SHORT_HISTORY_DAYS = 14
_NAMELESS = """
    select count(*) as incidents from incident_shares()
    where node is null and list_contains($clusters, cluster) and epoch(occurred_at) >= $rollout_s
        and occurred_at < coalesce($to_day::timestamp, 'infinity')
"""
_UNTRUSTED = """
    select clusters[1] as cluster from reliability(?, ?, per_cluster := true)
    where list_contains(?::varchar[], cluster) and not is_complete
    order by cluster
"""


def doubts(
    warehouse: Warehouse, subject: Subject, scope: Scope, load: Loaded, rates: Rates
) -> list[Note]:
    of_data = warehouse.rows(
        "select cluster, note, message from data_notes(?, ?) where affects_figures "
        "and coalesce(list_contains(?::varchar[], cluster), true) order by cluster, note",
        [_first_day(scope, load), scope.to_day, load.clusters],
    )
    found = _of_design(warehouse, subject, scope, load, rates) if rates.looks.days[-1] else {}
    return [*(Note(None, *note) for note in found.items()), *(Note(**row) for row in of_data)]


def untrusted(warehouse: Warehouse, scope: Scope, load: Loaded) -> str | None:
    """Why the records of the rollout's days can't show that a release is harmless."""
    found = warehouse.rows(_UNTRUSTED, [_first_day(scope, load), scope.to_day, load.clusters])
    if not found:
        return None
    return (
        f"The records of {', '.join(row['cluster'] for row in found)} may hide interruptions, or "
        "count them wrongly, so no rise is excluded."
    )


def _first_day(scope: Scope, load: Loaded) -> date | None:
    began = int(load.records.nodes.rollout_at.min(initial=NEVER))
    rollout_day = datetime.fromtimestamp(began, UTC).date() if began < NEVER else None
    return max(filter(None, [scope.from_day, rollout_day]), default=None)


def _of_design(
    warehouse: Warehouse, subject: Subject, scope: Scope, load: Loaded, rates: Rates
) -> dict[str, str]:
    found = {}
    nodes = load.records.nodes.where(load.records.nodes.rollout_at < NEVER)
    history_days = np.min(nodes.rollout_at - nodes.history_from) / DAY
    if history_days < _SHORT_HISTORY_DAYS:
        found["short_history"] = (
            f"Only {history_days:.0f} day(s) of faults before the rollout are known. If "
            "the worst nodes went first, the candidate looks worse than it is."
        )
    if rates.strata.fewest_racks < FEWEST_RACKS:
        found["few_racks"] = (
            f"One side has only {rates.strata.fewest_racks} rack(s), switch(es) or lone node(s), "
            "so what is peculiar to them can pass for an effect."
        )
    rollout_s = int(nodes.rollout_at.min())
    parameters = [subject.name, load.spans, rollout_s]
    for row in warehouse.rows("from changed_together(?, ?, ?)", parameters):
        found[f"changed_together:{row['name']}"] = (
            f"{row['share']:.0%} of the upgraded nodes had {row['name']} changed within a day, so "
            "the ratio is that of both together."
        )
    if rates.is_doubtful:
        found["unseen_upgrades"] = (
            "The records don't show whether some faults came before or after an upgrade, "
            "and the interval allows for both. Ingest a firmware table with the times of installs."
        )
    period = {"clusters": load.clusters, "rollout_s": rollout_s, "to_day": scope.to_day}
    nameless = warehouse.rows(_NAMELESS, period)[0]["incidents"]
    rows = rates.strata.rows
    unplaced = nameless + 4 * rows.blur.sum()
    if unplaced > 0.1 * (nameless + rows.incidents.sum()):
        found["unplaced_incidents"] = (
            f"About {unplaced:,.0f} of {nameless + rows.incidents.sum():,.0f} incidents can't be "
            "tied to one side, and tell nothing. Ingest faults or kernel logs that name the node."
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
