{# One row per GPU node of `of_cluster` that was installed in the period, with its place. #}
{% macro stored_pool_nodes() %}
    with blocks as (
        select node, name as domain, min(position) as position, min(block_sizes) as block_sizes
        from dim_topology
        where cluster = of_cluster and kind = 'block'
        group by all
    )

    select
        nodes.node, nodes.gpus, nodes.building, nodes.pod, nodes.rack,
        blocks.position, blocks.block_sizes,
        -- A domain of one node says nothing of where it is.
        case when count(*) over (partition by nodes.domain) > 1 then nodes.domain end as domain
    from dim_nodes as nodes
    left join blocks using (node, domain)
    where nodes.cluster = of_cluster and nodes.gpus > 0 and nodes.node in (
        select node
        from fct_exposure
        where cluster = of_cluster and kind = 'installed'
            and ended_at > from_day and started_at < to_day
    )
{% endmacro %}

{#
    One row per attempt of `of_cluster` to replay, in order of priority. Times are seconds from
    the period's start. Attempts that were running by then go first.
#}
{% macro stored_replay_attempts() %}
    with attempts as (
        select
            *,
            -- A requeue can carry the first attempt's submission, but can't start before it ends.
            least(started_at, greatest(
                coalesce(submitted_at, started_at),
                lag(counted_until) over (partition by job_id order by attempt)
            )) as ready_at
        from fct_job_attempts
        where cluster = of_cluster and started_at is not null
    ),

    node_sizes as (
        select held.attempt_id, mode(nodes.gpus order by nodes.gpus) as node_gpus
        from fct_attempt_nodes as held
        inner join dim_nodes as nodes using (cluster, node)
        where held.cluster = of_cluster and nodes.gpus > 0
        group by held.attempt_id
    )

    select
        epoch(attempts.ready_at - from_day::timestamp) as ready_s,
        epoch(attempts.started_at - from_day::timestamp) as started_s,
        attempts.elapsed_s, attempts.time_limit_s, attempts.gpus, attempts.standby_gpus,
        attempts.node_count, node_sizes.node_gpus,
        attempts.submitted_at is null as is_undated
    from attempts
    left join node_sizes using (attempt_id)
    where attempts.gpus > 0 and attempts.elapsed_s > 0
        and started_s + attempts.elapsed_s > 0 and attempts.ready_at < to_day
    order by started_s > 0, ready_s, started_s, attempts.attempt_id
{% endmacro %}
