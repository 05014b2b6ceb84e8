{# One row per GPU node in service at the end of its records. Its last `recent_days` are recent. #}
{% macro stored_canary_nodes() %}
    select
        nodes.*,
        clusters.basis,
        clusters.simulated,
        (clusters.observed_to - recent_days::int)::timestamp as recent_from
    from dim_nodes as nodes
    left join dim_clusters as clusters using (cluster)
    where nodes.gpus > 0 and {{ in_chosen_cluster('nodes') }}
        and (only_platform is null or lower(nodes.platform) = lower(only_platform::varchar))
        and (nodes.in_service_to is null or nodes.in_service_to >= clusters.observed_to)
        and coalesce(nodes.in_service_from < clusters.observed_to, true)
{% endmacro %}

{# One row per rack of those nodes, with its recent faults. A domain or a node stands in for one. #}
{% macro stored_canary_racks() %}
    with nodes as (from canary_nodes(recent_days, only_cluster, only_platform)),

    recent as (
        select nodes.cluster, nodes.node, count(*) as faults
        from recorded_faults() as faults
        inner join nodes using (cluster, node)
        where faults.started_at >= nodes.recent_from
        group by all
    )

    select
        nodes.cluster,
        coalesce(nodes.rack, nodes.domain, nodes.node) as name,
        min(nodes.platform) as platform,
        sum(nodes.gpus)::bigint as gpus,
        coalesce(sum(recent.faults), 0)::bigint as faults
    from nodes
    left join recent using (cluster, node)
    group by all
{% endmacro %}

{#
    One row: those nodes' recent GPU-hours per incident, and the share of their installed GPU-hours
    that counts as exposure.
#}
{% macro stored_canary_rates() %}
    with nodes as (from canary_nodes(recent_days, only_cluster, only_platform)),

    spans as (
        select
            spans.kind,
            nodes.basis,
            spans.gpus * epoch(spans.ended_at - greatest(spans.started_at, nodes.recent_from))
                / 3600 as gpu_hours
        from fct_exposure as spans
        inner join nodes using (cluster, node)
        where spans.ended_at > nodes.recent_from and spans.is_counted
    ),

    incidents as (
        select sum(shares.share)
        from incident_shares() as shares
        inner join nodes using (cluster, node)
        where shares.occurred_at >= nodes.recent_from
    )

    select
        nullif(sum(if(kind = 'down', -gpu_hours, gpu_hours)) filter (
            if(basis = 'allocated', kind = 'allocated', kind in ('installed', 'down'))
        ), 0) as exposure,
        exposure / (from incidents) as mtbi,
        least(exposure / sum(gpu_hours) filter (kind = 'installed'), 1) as occupancy,
        (select bool_or(simulated) from nodes) as simulated
    from spans
{% endmacro %}
