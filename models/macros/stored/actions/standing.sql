{#
    One row per cluster whose records end more than `lag_days` before the newest cluster's.
    Telemetry, tests and repairs may go on after its last job or fault.
#}
{% macro stored_lagging_clusters() %}
    with behind as (
        select
            cluster,
            observed_to - 1 as day,
            max(observed_to) over () - 1 - lag_days::int as cutoff
        from dim_clusters
        qualify day < cutoff
    ),

    others as (
        select cluster, day from fct_telemetry_daily
        union all
        select cluster, started_at::date from fct_check_runs
        union all
        select cluster, started_at::date from fct_validations
        union all
        select cluster, repaired_at::date from fct_repairs
    )

    select behind.cluster, greatest(max(behind.day), max(others.day)) as last_day
    from behind
    left join others using (cluster)
    group by behind.cluster, behind.cutoff
    having last_day < behind.cutoff
    order by behind.cluster
{% endmacro %}

{#
    One row per pair of `cluster_names` and `node_names`: whether that node is out of service,
    scrapped, reserved or just returned, as of the newest records.
#}
{% macro stored_node_standing() %}
    with asked as (
        select distinct
            unnest(cluster_names::varchar[]) as cluster,
            unnest(node_names::varchar[]) as node
    ),

    outages as (
        select cluster, node, min(started_at) as out_since from open_outages() group by all
    ),

    removals as (
        select
            cluster, node,
            arg_max(concat_ws(' ', outcome, reason), repaired_at) as last_word,
            max(repaired_at) as repaired_at
        from fct_repairs
        where serial_in is null
        group by all
    )

    select
        asked.cluster, asked.node, nodes.in_service_to, outages.out_since,
        greatest(clusters.observed_to::timestamp, (select max(observed_to) from dim_clusters))
            as newest,
        outages.out_since is not null or coalesce(
            states.condition in ('draining', 'unavailable')
                and coalesce(states.seen_at >= clusters.observed_to - interval 2 day, true),
            false
        ) as is_out,
        outages.out_since is not null and regexp_matches(
            concat(
                states.reason, ' ',
                if(removals.repaired_at >= outages.out_since::date, removals.last_word, null)
            ),
            '(?i)scrap|decommission|written off'
        ) as is_scrapped,
        case
            when states.condition = 'idle' and regexp_matches(lower(states.state), 'resv|reserved')
                then states.seen_at
        end as reserved_at,
        case when states.condition = 'returned' then states.seen_at end as returned_at
    from asked
    left join dim_nodes as nodes using (cluster, node)
    left join dim_clusters as clusters using (cluster)
    left join dim_node_states as states using (cluster, node)
    left join outages using (cluster, node)
    left join removals using (cluster, node)
{% endmacro %}
