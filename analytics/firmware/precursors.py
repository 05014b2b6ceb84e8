"""Errors that often come before faults. They are many, so a change in them shows early."""

from datetime import date

import numpy as np
import pyarrow as pa

from fleetgauge.analytics.firmware.pooled import pooled_ratio
from fleetgauge.analytics.firmware.rates import Rates
from fleetgauge.analytics.firmware.results import Ratio
from fleetgauge.analytics.firmware.sequence import ALPHA
from fleetgauge.analytics.firmware.strata import side_by_side
from fleetgauge.analytics.firmware.timeline import DAY
from fleetgauge.warehouse import Warehouse

# A node that is put back for its errors keeps the candidate's side, or that would hide them.
_CELLS = """
    with runs as (from query_table($runs)),
    known as materialized (
        select id, signal, day - date '1970-01-01' as day, errors
        from precursors($cluster) inner join query_table($nodes) using (cluster, node)
        where day >= $since::date
    ),
    -- A storm on one node is cut to what the worst twentieth of days with errors have.
    caps as (
        select signal, quantile_disc(errors, 0.95) as cap from known where errors > 0 group by all
    ),
    logged as (
        select id, unnest(range(first_day, end_day)) as day
        from runs
        where id in (
            select id from query_table($nodes)
            semi join (from fct_log_coverage where log = 'kernel') using (cluster, node)
            union all
            select id from query_table($nodes)
            where cluster not in (select cluster from fct_log_coverage where log = 'kernel')
        ) and exists (from caps where signal = 'non_fatal_xids')
    ),
    watched as (
        select id, signal, day, errors from known where signal != 'non_fatal_xids'
        union all
        select id, 'non_fatal_xids', day, coalesce(errors, 0)
        from logged left join (from known where signal = 'non_fatal_xids') using (id, day)
    ),
    earlier as (
        select id, signal, floor(log2(1 + sum(least(errors, cap)) / cap * 4)) as level
        from known
        inner join caps using (signal)
        inner join (select id, min(rollout_day) as rollout_day from runs group by id) using (id)
        where day < rollout_day
        group by id, signal, cap
    ),
    cells as (
        select watched.signal, peers, coalesce(level, 0) as level, day, unit, is_candidate,
            count(*)::double as node_days, sum(least(errors, cap)) as errors
        from watched
        inner join caps using (signal)
        inner join runs on runs.id = watched.id and day >= first_day and day < end_day
        left join earlier on earlier.id = watched.id and earlier.signal = watched.signal
        group by all
    )
    select *, dense_rank() over (partition by signal order by peers, level, day) as stratum
    from cells
"""
_EARLIER_DAYS = 28


def compare_precursors(
    warehouse: Warehouse, rates: Rates, nodes_table: str, cluster: str | None
) -> dict[str, Ratio]:
    """Errors per whole day on a version, among nodes that had about as many before the rollout.

    In these ratios `gpu_hours` are node-days. The signals share the 5% between them.
    """
    nodes, spans = rates.records.nodes, rates.upgrades.spans
    first, last = (each[spans.node] for each in side_by_side(rates.records, spans))
    sure_until = np.where(spans.end < last, spans.seen_until, last)
    first_day, end_day = np.maximum(spans.start, first) // DAY + 1, sure_until // DAY
    is_put_back = rates.upgrades.is_put_back(spans.node, spans.start + 1, spans.is_candidate)
    kept = first_day < end_day
    if not kept.any():
        return {}
    columns = {
        "id": spans.node,
        "first_day": first_day,
        "end_day": end_day,
        "is_candidate": spans.is_candidate | is_put_back,
        "peers": rates.likeness.peers[spans.node],
        "unit": rates.strata.unit[spans.node],
        "rollout_day": nodes.rollout_at[spans.node] // DAY,
    }
    since = np.datetime64(int(columns["rollout_day"][kept].min()) - _EARLIER_DAYS, "D").astype(date)
    with warehouse.lent(pa.table(columns).filter(kept)) as runs:
        parameters = {"runs": runs, "nodes": nodes_table, "cluster": cluster, "since": since}
        cells = warehouse.sql(_CELLS, parameters)
    names = ("stratum", "unit", "is_candidate", "node_days", "errors")
    alpha = ALPHA / max(cells["signal"].nunique(), 1)
    found = {}
    for signal, own in cells.groupby("signal"):
        stratum, unit, is_candidate, node_days, errors = (own[name].to_numpy() for name in names)
        found[str(signal)], _ = pooled_ratio(stratum, unit, is_candidate, node_days, errors, alpha)
    return {name: r for name, r in found.items() if r.baseline_events + r.candidate_events}
