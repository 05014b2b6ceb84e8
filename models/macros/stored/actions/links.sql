{#
    One row per part with NVLinks that were bad in the last `recent_days` and has had no repair
    since, with what its faults of `fabric_classes` have cost. `shared_parts` belong to a rack.
#}
{% macro stored_degraded_parts() %}
    with links as (
        select
            health.*,
            list_contains(shared_parts, health.part) as is_shared,
            if(is_shared, health.place, health.node) as target
        from mart_link_health as health
        left join dim_clusters as clusters using (cluster)
        where health.state = 'degraded' and {{ in_chosen_cluster('health') }}
            and coalesce(health.last_bad_day >= clusters.observed_to - recent_days::int, true)
    ),

    -- A sheet puts a rack's part under the rack's name, or under that of any of its nodes.
    repairs as (
        select
            repairs.cluster,
            repairs.node,
            lower(coalesce(nodes.domain, repairs.node)) as domain,
            repairs.part,
            repairs.repaired_at::date as day
        from fct_repairs as repairs
        left join dim_nodes as nodes using (cluster, node)
    ),

    unrepaired as (
        from links
        where not exists (
            from repairs
            where repairs.cluster = links.cluster and repairs.day >= links.last_bad_day and (
                repairs.node = links.node
                or links.is_shared and repairs.domain = lower(links.domain)
                    and regexp_matches(repairs.part, 'cartridge|backplane|switch')
            )
        )
    ),

    parts as (
        select
            cluster, target, part, place, is_shared,
            any_value(domain) as domain,
            list(distinct node order by node) as nodes,
            count(*) as links,
            max(bad_days) as bad_days,
            min(first_bad_day) as first_bad_day,
            max(last_bad_day) as last_bad_day,
            max(as_of) as as_of
        from unrepaired
        group by cluster, target, part, place, is_shared
    ),

    struck as (
        select distinct members.cluster, members.part, members.place, failures.incident_id
        from (select *, unnest(nodes) as node from parts) as members
        inner join fct_node_failures as failures using (cluster, node)
        where list_contains(fabric_classes, failures.failure_class)
            and failures.failed_at >= members.first_bad_day
    ),

    losses as (
        select
            struck.cluster, struck.part, struck.place,
            count(distinct struck.incident_id) as faults,
            sum(stops.gpu_hours_lost) as gpu_hours_lost
        from struck
        left join fct_interruptions as stops using (incident_id)
        group by all
    ),

    racks as (
        select nodes.cluster, nodes.domain, list(nodes.node order by nodes.node) as rack_nodes
        from dim_nodes as nodes
        semi join (from parts where is_shared) using (cluster, domain)
        inner join dim_clusters as clusters using (cluster)
        where {{ outlasts_records('nodes', 'clusters') }}
        group by all
    )

    select *, parts.last_bad_day::timestamp as seen_at
    from parts
    left join losses using (cluster, part, place)
    left join racks using (cluster, domain)
    order by parts.cluster, parts.target, parts.links desc, parts.place
{% endmacro %}

{#
    One row per node that went down three times or more in one incident, and is still flapping.
    A hung GPU repeats its error in the log until it is reset, which is not flapping.
#}
{% macro stored_flapping_nodes() %}
    with flapping as (
        select
            cluster, node,
            count(*) as flaps,
            min(failed_at) as first_at,
            max(failed_at) as seen_at,
            max(ended_at) as back_at,
            bool_or(is_hardware) as is_hardware,
            arg_min(failure_class, (is_hardware is not true, failed_at)) as failure_class
        from fct_node_failures as failures
        where not is_shared and (is_listed or failure_class in ('network', 'nvlink'))
            and {{ in_chosen_cluster('failures') }}
        group by cluster, node, incident_id
        having flaps >= 3 and coalesce(bool_or(failures.is_hardware), true)
    ),

    {{ still_flapping() }}
{% endmacro %}

{#
    One row per network link that dropped ten times or more in a day, and is still flapping.
    Where links of `shared_nodes` nodes drop in the same minute, their switch is to blame.
#}
{% macro stored_flapping_links() %}
    with own as (
        from fct_network_flaps as flaps
        where node is not null and not is_in_outage and {{ in_chosen_cluster('flaps') }}
        qualify count(distinct node) over (partition by cluster, date_trunc('minute', occurred_at))
            < shared_nodes
    ),

    last_day as (
        from own
        qualify occurred_at
            > max(occurred_at) over (partition by cluster, node, link) - interval 1 day
    ),

    stops as (
        select distinct cluster, node, link, stop_id from last_day where is_network_interruption
    ),

    costs as (
        select stops.cluster, stops.node, stops.link, sum(priced.gpu_hours_lost) as gpu_hours_lost
        from stops
        inner join fct_interruptions as priced on priced.interruption_id = stops.stop_id
        group by all
    ),

    flapping as (
        select
            last_day.cluster, last_day.node, last_day.link, costs.gpu_hours_lost,
            sum(last_day.losses)::bigint as flaps,
            min(last_day.occurred_at) as first_at,
            max(last_day.occurred_at) as seen_at,
            max(last_day.occurred_at) as back_at
        from last_day
        left join costs using (cluster, node, link)
        group by all
        having flaps >= 10
    ),

    {{ still_flapping() }}
{% endmacro %}

{#
    Ends a query with the rows of `flapping` that came back within `flap_hours` of the cluster's
    newest record, and have had no repair since.
#}
{% macro still_flapping() -%}
    -- The records reach at least this far. A cluster's window is in whole days.
    moments as (
        select cluster, (observed_to - 1)::timestamp as moment from dim_clusters
        union all
        select cluster, greatest(started_at, ended_at) from fct_node_outages
        union all
        select cluster, watched_to from fct_log_coverage
        union all
        select cluster, occurred_at from fct_network_flaps
        union all
        select cluster, started_at from fct_job_attempts
    ),

    newest as (
        select moments.cluster, max(moments.moment) as now_at
        from moments
        semi join flapping using (cluster)
        group by all
    )

    from flapping
    inner join newest using (cluster)
    where epoch(newest.now_at - flapping.back_at) <= flap_hours * 3600 and not exists (
        from fct_repairs as repairs
        where repairs.cluster = flapping.cluster and repairs.node = flapping.node and (
            repairs.repaired_at >= flapping.seen_at or repairs.repaired_at = flapping.seen_at::date
        )
    )
    order by all
{%- endmacro %}
