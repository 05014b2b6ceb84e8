"""A GPU whose error calls for a reset, with no sign since that the node was seen to or works."""

from collections.abc import Iterator

from fleetgauge.analytics.actions.action import FABRIC_CLASSES, Proposal
from fleetgauge.warehouse import Warehouse

_RESETS_BEFORE_REPAIR = 2
# A log doesn't show a reset, so one is taken to have happened within a day.
_UNRESET = """
    with watched as (
        select cluster, max(watched_to) as watched_to from fct_log_coverage group by cluster
    )
    select errors.*, path, (
        select count(*) from fct_actions_taken as taken
        where taken.cluster = errors.cluster and taken.node = errors.node and action = 'reset'
            and taken.ended_at between occurred_at - to_days($refail_days) and occurred_at
    ) as resets
    from fct_gpu_errors as errors
    inner join watched using (cluster)
    inner join dim_clusters using (cluster)
    inner join fct_faults as faults using (fault_id)
    inner join dim_sources on dim_sources.source_id = errors.source_id
    where errors.cluster = coalesce($cluster::varchar, errors.cluster)
        and vendor_action in ('RESET_GPU', 'RESTART_BM', 'WORKFLOW_XID_48')
        and kills_job and not is_injected and not is_victim and not faults.is_listed
        and occurred_at > watched_to - interval 1 day
        and coalesce(occurred_at > observed_to - interval 7 day, true)
        and not exists (
            from fct_repairs as repairs
            where repairs.cluster = errors.cluster and repairs.node = errors.node
                and repaired_at > occurred_at
        )
        and not exists (
            from fct_node_outages as outages
            where outages.cluster = errors.cluster and outages.node = errors.node and planned
                and outages.started_at > occurred_at and outages.ended_at is not null
        )
        and not exists (
            from fct_exposure as held
            where held.cluster = errors.cluster and held.node = errors.node and kind = 'allocated'
                and held.started_at > faults.ended_at
                and held.ended_at > held.started_at + interval 30 minute
        )
    qualify row_number() over (
        partition by errors.cluster, errors.node order by occurred_at desc, code
    ) = 1
"""


def propose(warehouse: Warehouse, cluster: str | None) -> Iterator[Proposal]:
    days = round(warehouse.workspace.settings().metrics.refail_days)
    for row in warehouse.rows(_UNRESET, {"cluster": cluster, "refail_days": days}):
        is_in_vain = row["resets"] >= _RESETS_BEFORE_REPAIR
        error = {"xid": "Xid", "sxid": "SXid"}.get(row["kind"])
        name = f"{error} {row['code']}" if error else "a lost GPU"
        yield Proposal(
            row["cluster"],
            row["node"],
            "drain" if is_in_vain else "reset",
            f"{name} has come after {row['resets']} resets in {days} days"
            if is_in_vain
            else f"{name} calls for a reset, and no job has run well since",
            (
                f"{name} at {row['occurred_at']:%Y-%m-%d %H:%M} UTC "
                f"({row['path']}:{row['source_line']})",
            ),
            faults_avoided=1,
            is_urgent=True,
            seen_at=row["occurred_at"],
            may_be_fabric=row["failure_class"] in FABRIC_CLASSES,
        )
