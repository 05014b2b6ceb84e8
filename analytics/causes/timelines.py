"""The story of an interruption, an incident, a job, a node or a serial, with its evidence."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from fleetgauge.analytics.causes.attribution import Interruption, interruptions_where
from fleetgauge.analytics.scope import Scope
from fleetgauge.analytics.scope_sql import in_scope, scope_parameters
from fleetgauge.warehouse import UsageError, Warehouse

Kind = Literal["interruption", "incident", "job", "node", "serial"]

_SUBJECTS = """
    select 'interruption' as kind, cluster, interruption_id as name
    from dim_interruption_ids join fct_interruptions using (interruption_id)
    where known_id = lower($name)
    union select 'incident', cluster, incident_id from fct_interruptions
    where incident_id = lower($name) and incident_id != interruption_id
    union select 'job', cluster, job_id from fct_job_attempts
    where job_id = $name
        or (attempt_id = $name and $name not in (select known_id from dim_interruption_ids))
    union select 'job', cluster, job_id from fct_interruptions where job_id = $name
    union select 'job', cluster, job_id from fct_training_events where job_id = $name
    union select 'node', cluster, node from dim_nodes
    where node in (lower($name), split_part(lower($name), '.', 1))
    union select 'serial', cluster, serial from dim_gpus where lower(serial) = lower($name)
"""
_HELD_THE_SERIAL = """
    fct_attempt_nodes as held join dim_gpus as gpus using (cluster, node)
    where serial = $name and held_to > valid_from and coalesce(held_from < valid_to, true)
"""
_INTERRUPTIONS: dict[Kind, str] = {
    "interruption": "interruption_id = $name",
    "incident": "incident_id = $name",
    "job": "job_id = $name",
    "node": "node = $name",
    "serial": "exists (from dim_gpus as gpus where serial = $name and gpus.node = "
    "fct_interruptions.node and gpus.cluster = fct_interruptions.cluster and occurred_at >= "
    "valid_from and coalesce(occurred_at < valid_to, true))",
}
# Each gives: cluster, time, kind, node, message, lines, source_id and source_line.
_OWN_EVENTS: dict[Kind, str] = {
    "job": """
        select cluster, started_at, 'job_record', null, 'job ' || job_id || ', attempt ' || attempt
            || ', started' || coalesce(' on ' || gpus || ' GPU(s)', ''), 1, source_id, source_line
        from fct_job_attempts where job_id = $name and started_at is not null
        union all select cluster, ended_at, 'job_record', failed_node,
            'job ' || job_id || ', attempt ' || attempt || ', ended as ' || state,
            1, source_id, source_line
        from fct_job_attempts where job_id = $name and ended_at is not null
        union all select cluster, min(occurred_at), 'error_line', node,
            'Xid ' || code || ', an error of the application: ' || min_by(message, occurred_at),
            sum(repeats), min_by(source_id, occurred_at), min_by(source_line, occurred_at)
        from fct_gpu_errors join fct_attempt_nodes using (cluster, node)
        where job_id = $name and is_application and occurred_at between held_from and held_to
        group by cluster, attempt_id, node, code
        union all select cluster,
            case when event = 'watchdog_timeout' then ended_at else started_at end,
            'training_event', null, replace(event, '_', ' ')
            || coalesce(' of step ' || case when event = 'restore' then step end, '')
            || coalesce(': ' || detail, ''), 1, source_id, source_line
        from fct_training_events where job_id = $name and event not in ('step', 'checkpoint')
    """,
    "node": """
        select cluster, started_at, 'fault', node, failure_class
            || case when is_job_killing or source_id is null then '' else ', harmless to jobs' end
            || coalesce(': ' || description, ''), 1, source_id, source_line
        from fct_faults where node = $name
        union all select cluster, started_at, 'outage', node,
            case when planned then 'planned outage began' else 'outage began' end, 1, null, null
        from fct_node_outages where node = $name
        union all select cluster, ended_at, 'outage', node, 'back in service', 1, null, null
        from fct_node_outages where node = $name and ended_at is not null and not end_is_unknown
        union all select cluster, repaired_at, 'repair', node, part
            || coalesce(', out ' || serial_out, '') || coalesce(', in ' || serial_in, '')
            || coalesce(': ' || reason, ''), 1, source_id, source_line
        from fct_repairs where node = $name
        union all select cluster, valid_from, 'firmware', node,
            component || ' ' || version, 1, null, null
        from fct_firmware_history where node = $name
    """,
    "serial": f"""
        select cluster, valid_from, 'part', node, 'first seen here', 1, null, null
        from dim_gpus where serial = $name
        union select cluster, valid_to, 'part', node, 'gone from here', 1, null, null
        from dim_gpus where serial = $name and valid_to is not null
        union select cluster, held_from, 'job_record', node,
            'job ' || job_id || ', attempt ' || attempt || ', started', 1, null, null
        from {_HELD_THE_SERIAL}
    """,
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
    timeline = _timeline(warehouse, kind, ids, parameters)
    return Story(kind, name, cluster, bool(simulated), found, timeline, overrides)


def _identify(
    warehouse: Warehouse, name: str, cluster: str | None, kind: Kind | None
) -> tuple[Kind, str, str]:
    subjects = warehouse.rows(
        f"from ({_SUBJECTS}) where cluster = coalesce($cluster, cluster) "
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


def _timeline(
    warehouse: Warehouse, kind: Kind, ids: list[str], parameters: dict[str, object]
) -> list[Event]:
    columns = "occurred_at, kind, node, message, lines, source_id, source_line"
    records = f"""
        select {columns}, case role when 'cause' then 0 when 'victim' then 1 else 2 end as turn
        from fct_evidence where interruption_id in (select unnest($ids::varchar[]))
    """
    if kind in _OWN_EVENTS:
        records += f"""
            union all select {columns}, 3
            from ({_OWN_EVENTS[kind]}) as own(cluster, {columns}) where {in_scope("occurred_at")}
        """
    # A record can speak for several interruptions, and for the subject too.
    rows = warehouse.rows(
        f"""
        select occurred_at, kind, node, message, lines::bigint as lines, path, source_line as line,
            source_id
        from ({records}) left join dim_sources using (source_id)
        qualify row_number() over (
            partition by occurred_at, node, source_id, source_line, case when kind in
                ('fault', 'fault_record', 'error_line', 'bmc_event', 'link_event', 'telemetry')
                then '' else message end
            order by turn
        ) = 1
        order by occurred_at, turn, path, source_line, message
        """,
        {"ids": ids} | (parameters if kind in _OWN_EVENTS else {}),
    )
    return [Event(**row) for row in rows]
