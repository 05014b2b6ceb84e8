{#
    One row per node and cause that was braked or overheating when last read, with no repair since,
    and how many nodes of its rack were read and were throttled within a day of it.
#}
{% macro stored_throttled_nodes() %}
    with latest as (
        from mart_throttling_daily as days
        where cause in ('power_brake', 'thermal') and is_active is not null
            and {{ in_chosen_cluster('days') }}
        qualify read_at = max(read_at) over (partition by cluster, node, gpu, cause)
    ),

    -- A GPU that has dropped out of its node's readings is answered for by the others.
    fresh as (
        select *, is_active and (cause = 'power_brake' or is_abnormal) as is_bad
        from latest
        window node_and_cause as (partition by cluster, node, cause)
        qualify read_at > max(read_at) over node_and_cause - interval 1 day and coalesce(
            read_at >= max(case when gpu is null then read_at end) over node_and_cause, true
        )
    ),

    repaired as (
        select cluster, node, max(repaired_at) as repaired_at from fct_repairs group by all
    ),

    by_node as (
        select
            fresh.cluster, fresh.node, fresh.cause,
            coalesce(any_value(nodes.rack), any_value(nodes.domain)) as rack,
            count(*) filter (fresh.is_bad) as gpus,
            max(fresh.read_at) filter (fresh.is_bad) as seen_at,
            max(fresh.read_at) as last_read_at,
            min(fresh.clock_mhz) filter (fresh.is_bad) as clock_mhz,
            any_value(fresh.platform) as platform
        from fresh
        left join dim_nodes as nodes using (cluster, node)
        left join repaired using (cluster, node)
        where coalesce(repaired.repaired_at <= fresh.read_at, true)
        group by all
    )

    select
        * exclude (last_read_at),
        count(*) over neighbours as rack_nodes_read,
        sum((gpus > 0)::int) over neighbours as rack_nodes_throttled
    from by_node
    window neighbours as (
        partition by cluster, rack, cause order by last_read_at
        range between interval 1 day preceding and interval 1 day following
    )
    qualify gpus > 0
    order by cluster, cause, rack, node
{% endmacro %}

{#
    One row per node and cause, with the GPUs' worth of work lost on its last throttled day.
    A job keeps the pace of its slowest GPU, so all of the node's GPUs lose as much as that one.
#}
{% macro stored_throttling_losses() %}
    with last_days as (
        from mart_throttling_daily
        where cause in ('power_brake', 'thermal') and is_active and observed_s > 0
        qualify day = max(day) over (partition by cluster, node, cause)
    )

    select
        days.cluster, days.node, days.cause,
        any_value(nodes.gpus) * max(days.estimated_lost_s / days.observed_s) as gpus
    from last_days as days
    inner join dim_nodes as nodes using (cluster, node)
    group by all
{% endmacro %}

{# One row: how many GPUs' throttling was read, timed and judged in the period, and how many not. #}
{% macro stored_throttling_coverage() %}
    {%- set gpus = "count(distinct coalesce(gpu, ''))" %}
    with seen as (
        select
            cluster, node,
            {{ gpus }} as gpus,
            {{ gpus }} filter (observed_s > 0) as timed,
            {{ gpus }} filter (has_impossible_counter) as impossible,
            {{ gpus }} filter (is_abnormal is not null) as judged,
            bool_or(is_abnormal) as is_abnormal
        from mart_throttling_daily as days
        where {{ in_chosen_cluster('days') }} and {{ in_chosen_period('day') }}
            and {{ on_chosen_platform('days') }}
        group by all
    ),

    installed as (
        from dim_nodes as nodes
        where in_service_to is null and {{ in_chosen_cluster('nodes') }}
            and {{ on_chosen_platform('nodes') }}
    )

    select
        coalesce(sum(seen.gpus), 0)::bigint as gpus_read,
        coalesce(sum(seen.timed), 0)::bigint as gpus_timed,
        coalesce(sum(seen.judged), 0)::bigint as gpus_judged,
        coalesce(sum(greatest(installed.gpus - coalesce(seen.gpus, 0), 0)), 0)::bigint
            as gpus_unread,
        coalesce(sum(seen.impossible), 0)::bigint as gpus_with_impossible_counters,
        count(*) filter (seen.is_abnormal) as abnormal_nodes
    from seen
    full join installed using (cluster, node)
{% endmacro %}
