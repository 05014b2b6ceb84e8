{#
    Filters figures to one platform. GPU-hours take their node's platform, and a stop takes that of
    the nodes that may have caused it, as in reliability_by('platform').
#}

{# One row per interruption or unexplained failure whose suspects are all of one platform. #}
{% macro stored_stop_platforms() %}
    with suspects as (
        select interruption_id as stop_id, cluster, node from fct_interruption_nodes
        union all
        select gaps.stop_id, held.cluster, held.node
        from fct_attribution_gaps as gaps
        inner join fct_attempt_nodes as held on held.attempt_id = gaps.attempt_id
        where gaps.kind != 'unattributed'
    )

    select stop_id, min(platform) as platform
    from suspects
    left join dim_nodes using (cluster, node)
    group by stop_id
    having count(distinct platform) = 1 and count(platform) = count(*)
{% endmacro %}

{# One row per attempt and platform, with that platform's share of its nodes. #}
{% macro stored_attempt_platforms() %}
    select attempt_id, platform, count(*) / sum(count(*)) over (partition by attempt_id) as share
    from fct_attempt_nodes
    left join dim_nodes using (cluster, node)
    group by attempt_id, platform
{% endmacro %}

{# The sums of mart_reliability_daily, for one platform. #}
{% macro stored_platform_days() %}
    {%- set hours = hours_within('spans', 'days.day::timestamp', add_days('days.day', 1) ~ '::timestamp') %}
    with clusters as ({{ clusters_of_platform() }}),

    days as (
        select days.cluster, day from mart_reliability_daily as days {{ within_period('days', 'day') }}
    ),

    pooled as (
        select spans.cluster, kind, is_watched, is_counted, started_at, ended_at, sum(gpus) as gpus
        from fct_exposure as spans
        {{ overlapping_period('spans') }}
        where {{ node_is_of_platform('spans') }}
        group by all
    ),

    spans as (
        select *, {{ each_day('started_at::date', add_days(day_ceiling('ended_at'), -1)) }} as day from pooled
    ),

    exposure as (
        select
            days.cluster,
            days.day,
            clusters.basis,
            {{ exposure_sums(hours) }},
            {{ watch_sums(hours) }}
        from days
        inner join clusters on clusters.cluster = days.cluster
        left join spans on spans.cluster = days.cluster and spans.day = days.day
        group by days.cluster, days.day, clusters.basis, clusters.has_availability
    ),

    counted as ({{ counted_on_platform() }}),

    unexplained as (
        select cluster, occurred_at::date as day, count(*) as failures
        from fct_attribution_gaps
        where kind = 'unexplained_failure' and {{ stop_is_of_platform('stop_id') }}
        group by all
    ),

    -- A cluster's doubtful records are shared among its platforms by their GPU-hours.
    doubts as (
        select
            cluster,
            day,
            hidden_stops * coalesce(exposure.gpu_hours / nullif(whole.gpu_hours, 0), 0) as hidden_stops,
            doubtful_gpu_hours * coalesce(exposure.gpu_hours / nullif(whole.gpu_hours, 0), 0) as doubtful_gpu_hours
        from exposure
        inner join mart_reliability_daily as whole using (cluster, day)
    ),

    left_out as (
        select cluster, occurred_at::date as day, count(*) as stops
        from fct_interruptions
        where is_in_blind_spot and {{ stop_is_of_platform('interruption_id') }}
        group by all
    )

    select
        exposure.*,
        {%- for count in ['interruptions', 'incident_squares', 'incidents', 'largest_incident'] %}
        coalesce({{ count }}, 0) as {{ count }},
        {%- endfor %}
        case when basis = 'allocated' then coalesce(failures, 0) end as unexplained_failures,
        coalesce(left_out.stops, 0) as left_out_interruptions,
        hidden_stops,
        doubtful_gpu_hours
    from exposure
    inner join doubts using (cluster, day)
    left join ({{ interruption_counts('counted', 'cluster, day') }}) as counts using (cluster, day)
    left join ({{ incident_counts('counted', 'cluster, day') }}) as firsts using (cluster, day)
    left join unexplained using (cluster, day)
    left join left_out using (cluster, day)
{% endmacro %}

{% macro counted_on_platform() -%}
    select *, occurred_at::date as day
    from fct_interruptions
    where is_counted and {{ stop_is_of_platform('interruption_id') }}
{%- endmacro %}

{# With no platform chosen, these keep every row, and the optimiser drops their subqueries. #}
{% macro clusters_of_platform() -%}
    from ({{ clusters_in_period() }})
    where only_platform is null or cluster in (select cluster from ({{ nodes_of_platform() }}))
{%- endmacro %}

{% macro node_is_of_platform(relation) -%}
    (only_platform is null or ({{ relation }}.cluster, {{ relation }}.node) in (select cluster, node from ({{ nodes_of_platform() }})))
{%- endmacro %}

{% macro stop_is_of_platform(stop_id) -%}
    (only_platform is null or {{ stop_id }} in (select stop_id from stop_platforms() where platform = only_platform::varchar))
{%- endmacro %}

{# A fault of something larger than a node counts for each platform in its cluster that it may have hit. #}
{% macro fault_is_of_platform() -%}
    (only_platform is null or case
        when fct_faults.node is not null then {{ node_is_of_platform('fct_faults') }}
        when component not in ('domain', 'rack', 'pod', 'building') then true
        else (fct_faults.cluster, component, lower(component_name)) in (
            select cluster, unnest(['domain', 'rack', 'pod', 'building']), lower(unnest([domain, rack, pod, building]))
            from ({{ nodes_of_platform() }})
        )
    end)
{%- endmacro %}

{% macro nodes_of_platform() -%}
    from dim_nodes where platform = only_platform::varchar
{%- endmacro %}

{# Joins `shares`, whose `share` is null with no platform chosen. #}
{% macro join_platform_shares(relation) -%}
    left join (from attempt_platforms() where platform = only_platform::varchar) as shares
        on shares.attempt_id = {{ relation }}.attempt_id
{%- endmacro %}
