"""The changes that mark the charts, and the rollouts to decide on, as of a week's end."""

from dataclasses import dataclass, replace
from datetime import datetime

from fleetgauge.analytics import firmware
from fleetgauge.analytics.firmware.results import Action
from fleetgauge.analytics.review.weeks import Week
from fleetgauge.analytics.scope import Scope
from fleetgauge.warehouse import FleetgaugeError, Warehouse

_CHANGES = """
    select
        min(name) as name, min(baseline) as baseline, min(candidate) as candidate,
        min(made_at) as started_at, max(made_at) as latest_at,
        if(count(nodes) = count(*), sum(nodes), null)::bigint as nodes
    from change_steps($cluster) as steps
    where made_at < $to_day::date
    group by lower(steps.name), lower(steps.baseline), lower(steps.candidate)
    having latest_at >= $from_day::date
    order by started_at, name, baseline, candidate
"""


@dataclass(frozen=True)
class FleetChange:
    """A row of `changes` with all its waves, or an upgrade from one version to another."""

    subject: firmware.Subject
    started_at: datetime
    latest_at: datetime
    nodes: int | None
    """None for the whole fleet."""


@dataclass(frozen=True)
class Decision:
    """What `firmware compare --to` the week's end says. With no action, `reason` says why."""

    change: FleetChange
    action: Action | None
    reason: str
    ratio: firmware.Ratio | None
    cautions: list[str]
    comparison: firmware.Comparison | None = None


def fleet_changes(
    warehouse: Warehouse, first: Week, last: Week, cluster: str | None
) -> list[FleetChange]:
    """Those that reached any node in these weeks, oldest first."""
    period = {"from_day": first.monday, "to_day": last.end, "cluster": cluster}
    return [
        FleetChange(firmware.Subject(*map(row.pop, ("name", "baseline", "candidate"))), **row)
        for row in warehouse.rows(_CHANGES, period)
    ]


def decide(warehouse: Warehouse, change: FleetChange, week: Week, cluster: str | None) -> Decision:
    try:
        found = firmware.compare(warehouse, change.subject, Scope(None, week.end, cluster))
    except FleetgaugeError as error:
        return Decision(change, None, str(error).rstrip("."), None, [])
    cautions = [note.message for note in found.notes]
    details = replace(found, looks=[], notes=[])
    return Decision(change, found.action, found.reason, found.overall, cautions, details)
