{# One row per basis and value of `cluster` or of a node attribute. A null name is "not known". #}
{% macro stored_reliability_by() %}
    with clusters as (
        select *, case when dimension = 'cluster' then cluster end as cluster_name
        from ({{ clusters_of_platform() }})
    ),

    named_nodes as (
        select cluster, node, value as name, timestamp '-infinity' as named_from, timestamp 'infinity' as named_to
        from dim_node_attributes
        where attribute = dimension
    ),

    {{ rates_by_node_name() }}
{% endmacro %}

{# One row per basis and version of a component. A node counts under the version it had at the time. #}
{% macro stored_reliability_by_firmware() %}
    with clusters as (select *, null::varchar as cluster_name from ({{ clusters_of_platform() }})),

    versions as (from fct_firmware_history where lower(component) = lower(only_component)),

    named_nodes as (
        select cluster, node, version as name, valid_from as named_from, coalesce(valid_to, 'infinity') as named_to
        from versions
        union all
        select cluster, node, null, timestamp '-infinity', min(valid_from) from versions group by cluster, node
    ),

    {{ rates_by_node_name() }}
{% endmacro %}

{# One row per basis and `job_size`, `workload` or `team` of the attempts. #}
{% macro stored_reliability_by_job() %}
    with clusters as ({{ clusters_of_platform() }}),

    attempts as (
        select
            fct_job_attempts.attempt_id,
            cluster,
            started_at,
            {{ add_seconds('started_at', 'elapsed_s') }} as ended_at,
            (gpus - standby_gpus) * coalesce(shares.share, 1) as working_gpus,
            case dimension
                when 'job_size' then {{ job_size('gpus') }}
                when 'workload' then workload
                when 'team' then account
                else error('the dimension is job_size, workload or team')
            end as name,
            case when dimension = 'job_size' then gpus end as position
        from fct_job_attempts
        {{ join_platform_shares('fct_job_attempts') }}
        where gpus > 0 and (only_platform is null or shares.share > 0)
    ),

    left_out as (
        select
            attempts.attempt_id,
            sum(coalesce(held.gpus, attempts.gpus) * (1 - attempts.standby_gpus / attempts.gpus) * greatest({{ hours_within(
                'blind', 'greatest(from_at, attempts.started_at)',
                'least(to_at, ' ~ add_seconds('attempts.started_at', 'attempts.elapsed_s') ~ ')'
            ) }}, 0)) as gpu_hours
        from fct_job_attempts as attempts
        left join fct_attempt_nodes as held on held.attempt_id = attempts.attempt_id
        inner join fct_blind_spots as blind on blind.cluster = attempts.cluster and blind.node is not distinct from held.node
        {{ overlapping_period('blind') }}
        where blind.is_left_out and attempts.gpus > 0 and attempts.started_at is not null and {{ node_is_of_platform('held') }}
        group by attempts.attempt_id
    ),

    exposure as (
        select
            basis,
            name,
            min(position) as position,
            max(period_dispersion) as dispersion,
            greatest(sum(working_gpus * {{ hours_within('attempts', 'from_at', 'to_at') }} - coalesce(left_out.gpu_hours, 0)), 0)
                as gpu_hours,
            null::double as in_service_gpu_hours,
            null::double as down_gpu_hours
        from attempts
        {{ overlapping_period('attempts') }}
        left join left_out on left_out.attempt_id = attempts.attempt_id
        where basis = 'allocated'
        group by basis, name
    ),

    placed as (
        select clusters.basis, period_dispersion as dispersion, stops.incident_id, stops.occurred_at, attempts.name
        from fct_interruptions as stops
        {{ within_period('stops', 'occurred_at') }}
        left join attempts on attempts.attempt_id = stops.attempt_id
        where stops.is_counted and {{ stop_is_of_platform('stops.interruption_id') }}
    ),

    {{ rates_by_name() }}
{% endmacro %}

{% macro job_size(gpus) -%}
    case
        {% for most in (8, 64, 512, 4096, 32768) -%}
        when {{ gpus }} <= {{ most }} then '{{ (loop.previtem or 0) + 1 }}-{{ most }}'
        {% endfor -%}
        else '32769+'
    end
{%- endmacro %}

{# Ends a query that has `clusters`, and `named_nodes` whose intervals cover all of a node's time. #}
{% macro rates_by_node_name() %}
    exposure as (
        select
            clusters.basis,
            coalesce(clusters.cluster_name, named_nodes.name) as name,
            null::bigint as position,
            max(period_dispersion) as dispersion,
            {{ exposure_sums(
                'greatest(' ~ hours_within('spans', 'greatest(from_at, named_from)', 'least(to_at, named_to)') ~ ', 0)'
            ) }}
        from fct_exposure as spans
        {{ overlapping_period('spans') }}
        left join named_nodes on named_nodes.cluster = spans.cluster and named_nodes.node = spans.node
        where coalesce(named_from < least(spans.ended_at, to_at) and named_to > greatest(spans.started_at, from_at), true)
            and {{ node_is_of_platform('spans') }}
        group by spans.cluster, clusters.cluster_name, clusters.basis, clusters.has_availability, named_nodes.name
    ),

    -- An interruption belongs to a group only if every node that may have caused it does.
    placed as (
        select
            clusters.basis,
            max(period_dispersion) as dispersion,
            stops.incident_id,
            stops.occurred_at,
            case
                when clusters.cluster_name is not null then clusters.cluster_name
                when count(distinct named_nodes.name) = 1 and count(named_nodes.name) = count(*)
                    then min(named_nodes.name)
            end as name
        from fct_interruptions as stops
        {{ within_period('stops', 'occurred_at') }}
        left join fct_interruption_nodes as suspects on suspects.interruption_id = stops.interruption_id
        -- A version installed at the moment of a stop is part of the repair, so it isn't blamed.
        left join named_nodes on named_nodes.cluster = stops.cluster and named_nodes.node = suspects.node
            and stops.occurred_at > named_from and stops.occurred_at <= named_to
        where stops.is_counted and {{ stop_is_of_platform('stops.interruption_id') }}
        group by stops.interruption_id, clusters.cluster_name, clusters.basis, stops.incident_id, stops.occurred_at
    ),

    {{ rates_by_name() }}
{% endmacro %}

{# Ends a query that has `exposure` and `placed` interruptions, each by basis and name. #}
{% macro rates_by_name() %}
    totals as (
        select
            basis,
            name,
            min(position) as position,
            {{ pooled_dispersion() }} as dispersion,
            sum(gpu_hours) as gpu_hours,
            sum(in_service_gpu_hours) as in_service_gpu_hours,
            {{ total_down_gpu_hours() }} as down_gpu_hours,
            coalesce(sum(interruptions), 0)::bigint as interruptions,
            coalesce(sum(incident_squares), 0)::bigint as incident_squares
        from (from exposure union all by name ({{ interruption_counts('placed', 'basis, name, dispersion') }}))
        group by all
    )

    {{ with_rates(
        'totals',
        'poisson_limits',
        'basis, name, gpu_hours, interruptions, ' ~ availability() ~ ' as availability'
    ) }}
    order by basis, position nulls last, name nulls last
{% endmacro %}
