"""Reads a comparison's records from the warehouse."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields
from typing import TypeVar

import numpy as np
import pyarrow as pa

from fleetgauge.analytics.firmware.records import (
    Events,
    Faults,
    Nodes,
    Records,
    Spans,
    Steps,
    Table,
)
from fleetgauge.analytics.firmware.results import Subject
from fleetgauge.analytics.firmware.timeline import DAY, NEVER, Integers
from fleetgauge.analytics.firmware.upgrades import BOOT_HOURS
from fleetgauge.analytics.scope import Scope
from fleetgauge.warehouse import Warehouse

_Table = TypeVar("_Table", bound=Table)
_FEWEST_OTHER_UPGRADES = 50


def _seconds(column: str) -> str:
    return f"greatest(least(epoch_us({column}) // 1000000, {NEVER}), 0)"


_SPANS = f"""
    select cluster, node, device, is_candidate, is_sighted, {_seconds("started_at")} as start,
        {_seconds("if(ended_at < $to_day::date or $to_day is null, ended_at, null)")} as "end",
        {_seconds("changed_from")} as changed_from,
        {_seconds("if(seen_until < $to_day::date or $to_day is null, seen_until, null)")}
            as seen_until
    from version_spans($subject, $baseline, $candidate, $cluster)
    where started_at < coalesce($to_day::timestamp, 'infinity')
"""
_NODES = f"""
    select cluster, node, row_number() over (order by cluster, node) - 1 as id,
        dense_rank() over (order by cluster, nodes.platform) - 1 as "group",
        dense_rank() over (order by nodes.platform) - 1 as platform,
        coalesce(cohort, 0) as cohort,
        dense_rank() over (order by cluster, history.rack, if(history.rack is null, node, '')) - 1
            as rack,
        dense_rank() over (order by cluster, coalesce(nullif(device, node), history.rack, node)) - 1
            as place,
        {_seconds("history_from")} as history_from, {_seconds("rollout_at")} as rollout_at,
        {_seconds("least(observed_to, $to_day::date)::timestamp")} as observed_to,
        coalesce(in_service_to < least(observed_to, $to_day::date), false) as is_retired
    from dim_nodes as nodes
    inner join (select cluster, node, min(device) as device from query_table($spans) group by all)
        using (cluster, node)
    inner join dim_clusters using (cluster)
    left join fault_history($subject, $baseline, $candidate, $cluster, $from_day, $history_days)
        as history using (cluster, node)
    order by id
"""
_NUMBERED_SPANS = """
    select spans.* replace (id as node)
    from query_table($spans) as spans inner join query_table($nodes) using (cluster, node)
    order by id, start
"""
_FAULTS = f"""
    select id as node, {_seconds("failed_at")} as start, {_seconds("ended_at")} as "end",
        dense_rank() over (order by incident_id) as incident,
        is_shared, is_own_fault as is_own, coalesce(is_external, false) as is_external
    from node_faults() inner join query_table($nodes) using (cluster, node)
    where cluster = coalesce($cluster::varchar, cluster) and {_seconds("failed_at")} < observed_to
    order by id, start, incident
"""
_EVENTS = f"""
    select id as node, {_seconds("began_at")} as "at", incident, share,
        coalesce(list_position($classes::varchar[], failure_class), 0)::bigint - 1 as failure_class
    from (
        select cluster, node, began_at, failure_class, share,
            (hash(incident_id) >> 1)::bigint as incident
        from incident_shares() where cluster = coalesce($cluster::varchar, cluster)
        union all
        select cluster, node, began_at, null, 1, -1 from replacements()
    )
    inner join query_table($nodes) using (cluster, node)
    where {_seconds("began_at")} < observed_to
"""
_STEPS = f"""
    with labelled as (
        select cluster, node, label, make_timestamp(start * 1000000) as started_at,
            make_timestamp("end" * 1000000) as ended_at
        from query_table($pieces) inner join query_table($nodes) using (id)
    ),
    edges as (
        select label, unnest([epoch(from_at), epoch(to_at)]) as at_s, unnest([gpus, -gpus]) as step
        from exposure_of('labelled', only_cluster := $cluster)
    )
    select label, floor(at_s / {DAY})::bigint as day, sum(step) as gpus,
        sum(step * ({DAY} - at_s % {DAY})) / 3600 as gpu_hours
    from edges
    group by label, floor(at_s / {DAY})
"""


@dataclass(frozen=True)
class Loaded:
    records: Records
    clusters: list[str]
    """Those that have had both versions on one platform, or else all that have had either."""
    nodes: str
    """A table of `cluster`, `node` and the `id` that the records use."""
    spans: str
    """A table of the spans, with their `cluster` and `node`."""


@contextmanager
def loaded(
    warehouse: Warehouse, subject: Subject, scope: Scope, history_days: int
) -> Iterator[Loaded]:
    """The records as they stood at the period's end."""
    chosen = subject.arguments | {"cluster": scope.cluster, "to_day": scope.to_day}
    history = {"from_day": scope.from_day, "history_days": history_days}
    classes = [
        row["failure_class"] for row in warehouse.rows("from dim_failure_classes order by 1")
    ]
    with warehouse.lent(warehouse.arrow(_SPANS, chosen)) as spans:
        table = warehouse.arrow(_NODES, chosen | history | {"spans": spans})
        with warehouse.lent(table.select(["cluster", "node", "id", "observed_to"])) as nodes:
            of_nodes: dict[str, object] = {"nodes": nodes, "cluster": scope.cluster}

            def steps(node: Integers, start: Integers, end: Integers, label: Integers) -> Steps:
                columns = {"id": node, "start": start, "end": end, "label": label}
                with warehouse.lent(pa.table(columns)) as pieces:
                    return _as(Steps, warehouse.arrow(_STEPS, of_nodes | {"pieces": pieces}))

            records = Records(
                _as(Nodes, table),
                _as(Spans, warehouse.arrow(_NUMBERED_SPANS, {"spans": spans, "nodes": nodes})),
                _as(Faults, warehouse.arrow(_FAULTS, of_nodes)),
                _as(Events, warehouse.arrow(_EVENTS, of_nodes | {"classes": classes})),
                classes,
                round(warehouse.workspace.settings().metrics.refail_days * DAY),
                steps,
            )
            has_both = records.nodes.rollout_at < NEVER
            names = table["cluster"].filter(has_both) if has_both.any() else table["cluster"]
            yield Loaded(records, sorted(map(str, names.unique().to_pylist())), nodes, spans)


def usual_boot_share(warehouse: Warehouse, load: Loaded, scope: Scope) -> float | None:
    """The share of these nodes' other upgrades that a fault followed at once."""
    (found,) = warehouse.rows(
        "select count(*) as count, avg(has_failed::int) as share from other_upgrades(?, ?, ?, ?)",
        [load.nodes, load.spans, BOOT_HOURS, scope.to_day],
    )
    return float(found["share"]) if found["count"] >= _FEWEST_OTHER_UPGRADES else None


def _as(kind: type[_Table], table: pa.Table) -> _Table:
    return kind(*(np.asarray(table[field.name]) for field in fields(kind)))
