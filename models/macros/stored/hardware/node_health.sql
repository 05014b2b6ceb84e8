{#
    One row per node with GPUs that was installed in the period. Only unplanned outages count.
    A figure that the cluster's records can't support is null.
#}
{% macro stored_node_health() %}
    with clusters as ({{ clusters_in_period() }}),

    installed as (
        select spans.cluster, node, greatest(started_at, from_at) as from_at, least(ended_at, to_at) as to_at,
            ended_at >= to_at as is_installed_at_end, is_counted, has_availability, has_fault_records
        from fct_exposure as spans
        {{ overlapping_period('spans') }}
        where kind = 'installed' and {{ node_is_of_platform('spans') }}
    ),

    down as (
        select
            cluster,
            node,
            sum({{ seconds_between('greatest(started_at, from_at)', 'least(counted_until, to_at)') }}) / 3600 as hours,
            bool_or(is_installed_at_end and counted_until >= to_at) as is_down_at_end,
            bool_or(end_is_unknown) as end_is_unknown
        from fct_node_outages
        inner join installed using (cluster, node)
        where not planned and started_at < to_at and (counted_until > from_at or (end_is_unknown and counted_until = from_at))
        group by cluster, node
    ),

    faults as (
        select cluster, node, count(*) as faults
        from fct_faults
        inner join installed using (cluster, node)
        where {{ is_recorded_fault() }} and started_at >= from_at and started_at < to_at
        group by cluster, node
    ),

    nodes as (
        select cluster, node, bool_or(has_availability and is_counted) as has_availability,
            bool_or(has_fault_records and is_counted) as has_fault_records,
            sum({{ seconds_between('from_at', 'to_at') }}) / 3600 as installed_hours
        from installed
        group by all
    )

    select
        cluster,
        node,
        platform,
        building,
        coalesce(rack, domain) as rack,
        installed_hours,
        case when has_availability and end_is_unknown is not true then coalesce(down.hours, 0) end as down_hours,
        case when has_availability then coalesce(is_down_at_end, false) end as is_down_at_end,
        case when has_fault_records then coalesce(faults.faults, 0) end as faults
    from nodes
    inner join dim_nodes using (cluster, node)
    left join down using (cluster, node)
    left join faults using (cluster, node)
{% endmacro %}
