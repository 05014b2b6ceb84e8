"""The story of an interruption, an incident, a job, a node or a serial, with its evidence."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from fleetgauge.analytics.causes.attribution import Interruption, interruptions_where
from fleetgauge.analytics.scope import Scope
from fleetgauge.analytics.scope_sql import in_scope, scope_parameters
from fleetgauge.warehouse import UsageError, Warehouse

Kind = Literal["interruption", "incident", "job", "node", "serial"]

_INTERRUPTIONS: dict[Kind, str] = {
    "interruption": "interruption_id = $name",
    "incident": "incident_id = $name",
    "job": "job_id = $name",
    "node": "node = $name",
    "serial": "interruption_id in (select interruption_id from serial_interruptions($name))",
}


@dataclass(frozen=True)
class Event:
    occurred_at: datetime
    kind: str
    node: str | None
    message: str
    lines: int
    """How many lines like it the node logged."""
    path: str | None
    line: int | None
    source_id: str | None = None


@dataclass(frozen=True)
class Story:
    kind: Kind
    name: str
    cluster: str
    simulated: bool
    interruptions: list[Interruption]
    timeline: list[Event]
    overrides: list[dict[str, object]]
    """The rows of fct_overrides for those interruptions."""


def explain(
    warehouse: Warehouse, name: str, scope: Scope | None = None, kind: Kind | None = None
) -> Story:
    """Tell what happened to whatever has this id or name. `kind` says which, where several do."""
    scope = scope or Scope()
    kind, cluster, name = _identify(warehouse, name.strip(), scope.cluster, kind)
    # An id names its interruption in any period.
    days = (None, None) if kind == "interruption" else (scope.from_day, scope.to_day)
    in_period = Scope(*days, cluster)
    parameters = scope_parameters(in_period) | {"name": name}
    found = interruptions_where(
        warehouse, f"{_INTERRUPTIONS[kind]} and {in_scope('occurred_at')}", parameters
    )
    ids = [interruption.interruption_id for interruption in found]
    overrides = warehouse.rows(
        "from fct_overrides where list_contains($ids::varchar[], interruption_id) order by line",
        {"ids": ids},
    )
    simulated = warehouse.rows("from dim_clusters where cluster = ? and simulated", [cluster])
    events = warehouse.rows(
        "from timeline(?, ?, ?, ?, ?, ?)", [kind, name, ids, *in_period.arguments]
    )
    timeline = [Event(**row) for row in events]
    return Story(kind, name, cluster, bool(simulated), found, timeline, overrides)


def _identify(
    warehouse: Warehouse, name: str, cluster: str | None, kind: Kind | None
) -> tuple[Kind, str, str]:
    subjects = warehouse.rows(
        "from things_named($name) where cluster = coalesce($cluster, cluster) "
        "and kind = coalesce($kind, kind) order by kind, cluster",
        {"name": name, "cluster": cluster, "kind": kind},
    )
    if not subjects:
        where = f" in the cluster {cluster}" if cluster else ""
        raise UsageError(
            f"'{name}' is no {kind or 'interruption, incident, job, node or serial'}{where}; "
            "`fleetgauge explain` lists the interruptions."
        )
    if len(subjects) > 1:
        meanings = " and ".join(f"the {s['kind']} {s['name']} of {s['cluster']}" for s in subjects)
        raise UsageError(f"'{name}' names {meanings}; choose with --cluster or --kind.")
    return subjects[0]["kind"], subjects[0]["cluster"], subjects[0]["name"]
