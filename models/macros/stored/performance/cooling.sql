{# One row per node, with its kind of cooling: the inventory's, else its platform's. #}
{% macro stored_node_cooling() %}
    with stated as (
        select cluster, node, min_by(lower(trim(value)), attribute) as cooling
        from dim_node_attributes
        where attribute in ('cooling', 'cooling_kind', 'cooling_method', 'cooling_type')
        group by all
    )

    select cluster, node, platform, coalesce(stated.cooling, dim_platforms.cooling) as cooling
    from (select cluster, node, lower(platform) as known_as, platform from dim_nodes) as named
    left join stated using (cluster, node)
    left join (select platform as known_as, cooling from dim_platforms) as dim_platforms using (known_as)
{% endmacro %}

{#
    One row per basis and kind of cooling, and one for each of its platforms. It counts incidents,
    which don't depend on the mix of job sizes. Incidents that span kinds have a null cooling.
    The limits allow for bursts, since readers compare the rows.
#}
{% macro stored_failures_by_cooling() %}
    with clusters as ({{ clusters_in_period() }}),

    nodes as (from node_cooling() where only_platform is null or platform = only_platform::varchar),

    exposure as (
        select clusters.basis, nodes.cooling, nodes.platform, {{ exposure_sums(hours_within('spans', 'from_at', 'to_at')) }}
        from fct_exposure as spans
        {{ overlapping_period('spans') }}
        inner join nodes on nodes.cluster = spans.cluster and nodes.node = spans.node
        where nodes.cooling is not null
        group by spans.cluster, clusters.basis, clusters.has_availability, nodes.cooling, nodes.platform
    ),

    -- An incident belongs to a group only if every node that may have caused it does.
    incidents as (
        select
            clusters.basis,
            {%- for column in ['cooling', 'platform'] %}
            case when count(distinct nodes.{{ column }}) = 1 and count(nodes.{{ column }}) = count(*) then min(nodes.{{ column }}) end as {{ column }},
            {%- endfor %}
            1 as incidents,
            bool_or(stops.failure_class = 'cooling')::int as cooling_incidents
        from fct_interruptions as stops
        {{ within_period('stops', 'occurred_at') }}
        left join fct_interruption_nodes as suspects on suspects.interruption_id = stops.interruption_id
        left join nodes on nodes.cluster = stops.cluster and nodes.node = suspects.node
        where stops.is_counted
        group by clusters.basis, stops.cluster, stops.incident_id
        having only_platform is null or count(nodes.node) > 0
    ),

    totals as (
        select
            basis,
            cooling,
            platform,
            grouping(platform) = 1 as is_total,
            sum(gpu_hours) as exposed_gpu_hours,
            coalesce(sum(incidents), 0)::bigint as incidents,
            coalesce(sum(cooling_incidents), 0)::bigint as cooling_incidents
        from (from exposure union all by name from incidents)
        group by grouping sets ((basis, cooling), (basis, cooling, platform))
    ),

    counts as (
        select
            *,
            exposed_gpu_hours as gpu_hours,
            incidents as interruptions,
            incidents as incident_squares,
            burst_factor::double as dispersion
        from totals
        where is_total or exposed_gpu_hours > 0
    )

    {{ with_rates('counts', 'poisson_limits', 'basis, cooling, platform, is_total, gpu_hours, incidents, cooling_incidents') }}
    order by basis, cooling nulls last, is_total desc, platform nulls last
{% endmacro %}
