{#
    One row per node whose GPU logged an error that calls for a reset, with no sign since that the
    node was seen to or works. A log doesn't show a reset, so one is assumed after a day.
#}
{% macro stored_unreset_gpus() %}
    with logs as (
        select cluster, max(watched_to) as watched_to from fct_log_coverage group by cluster
    )

    select
        errors.*,
        sources.path,
        (
            select count(*)
            from fct_actions_taken as taken
            where taken.cluster = errors.cluster and taken.node = errors.node
                and taken.action = 'reset'
                and taken.ended_at
                    between errors.occurred_at - to_days(refail_days::int) and errors.occurred_at
        ) as resets
    from fct_gpu_errors as errors
    inner join logs using (cluster)
    inner join dim_clusters as clusters using (cluster)
    inner join fct_faults as faults using (fault_id)
    inner join dim_sources as sources on sources.source_id = errors.source_id
    where {{ in_chosen_cluster('errors') }}
        and errors.vendor_action in ('RESET_GPU', 'RESTART_BM', 'WORKFLOW_XID_48')
        and errors.kills_job and not errors.is_injected and not errors.is_victim
        and not faults.is_listed
        and errors.occurred_at > logs.watched_to - interval 1 day
        and coalesce(errors.occurred_at > clusters.observed_to - interval 7 day, true)
        and not exists (
            from fct_repairs as repairs
            where repairs.cluster = errors.cluster and repairs.node = errors.node
                and repairs.repaired_at > errors.occurred_at
        )
        and not exists (
            from fct_node_outages as outages
            where outages.cluster = errors.cluster and outages.node = errors.node
                and outages.planned
                and outages.started_at > errors.occurred_at and outages.ended_at is not null
        )
        and not exists (
            from fct_exposure as held
            where held.cluster = errors.cluster and held.node = errors.node
                and held.kind = 'allocated'
                and held.started_at > faults.ended_at
                and held.ended_at > held.started_at + interval 30 minute
        )
    qualify row_number() over (
        partition by errors.cluster, errors.node order by errors.occurred_at desc, errors.code
    ) = 1
{% endmacro %}

{#
    One row per own fault of the nodes in `node_names` that may be of hardware, since the node was
    last swapped. `is_repaired` says whether work was done on it before its next fault.
#}
{% macro stored_fault_sequences() %}
    with faults as (
        select
            failures.cluster, failures.node, failures.failed_at,
            failures.ended_at as back_at,
            failures.is_hardware,
            clusters.observed_to::timestamp as now_at,
            least(now_at, nodes.in_service_to) as watched_to,
            lead(failures.failed_at) over (
                partition by failures.cluster, failures.node order by failures.failed_at
            ) as next_at
        from fct_node_failures as failures
        inner join dim_clusters as clusters using (cluster)
        inner join dim_nodes as nodes using (cluster, node)
        where failures.is_own_fault and coalesce(failures.is_hardware, true)
            and failures.node in (select unnest(node_names::varchar[]))
            and not exists (
                from fct_node_swaps as swaps
                where swaps.cluster = failures.cluster and swaps.node = failures.node
                    and swaps.swapped_at >= failures.failed_at
            )
    ),

    work as (
        select cluster, node, greatest(started_at, failed_at) as done_at
        from fct_repair_cycles
        where parts > 0
        union all
        select cluster, node, started_at
        from fct_actions_taken
        where action in ('return', 'retire', 'drain')
    )

    select
        *,
        exists (
            from work
            where work.cluster = faults.cluster and work.node = faults.node
                and work.done_at >= faults.failed_at
                and coalesce(work.done_at < faults.next_at, true)
        ) as is_repaired
    from faults
    order by cluster, node, failed_at
{% endmacro %}

{#
    One row per node in `node_names`, with the sums of what its faults of hardware have cost.
    An outage counts for 30 days at most.
#}
{% macro stored_node_fault_costs() %}
    with costs as (from fct_fault_costs where coalesce(is_hardware, true))

    select
        nodes.cluster, nodes.node,
        any_value(nodes.gpus) as gpus,
        count(costs.hours_down) as outages,
        sum(least(costs.hours_down, 30 * 24)) as hours,
        count(costs.job_gpu_hours_lost) as watched_faults,
        sum(costs.job_gpu_hours_lost) as job_gpu_hours
    from dim_nodes as nodes
    left join costs using (cluster, node)
    where nodes.node in (select unnest(node_names::varchar[]))
    group by all
{% endmacro %}
