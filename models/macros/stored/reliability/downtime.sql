{# A step function: one row per stretch of time in which the number of nodes down stayed the same. #}
{% macro stored_nodes_down() %}
    with clusters as (from ({{ clusters_of_platform() }}) where has_availability),

    spans as (
        select kind, greatest(started_at, from_at) as started_at, least(ended_at, to_at) as ended_at
        from fct_exposure
        {{ overlapping_period('fct_exposure') }}
        where kind in ('installed', 'down') and is_counted and {{ node_is_of_platform('fct_exposure') }}
    ),

    changes as (
        select
            changed_at,
            sum(case when kind = 'down' then step else 0 end) as down,
            sum(case when kind = 'installed' then step else 0 end) as installed
        from (select kind, started_at as changed_at, 1 as step from spans union all select kind, ended_at, -1 from spans)
        group by changed_at
    )

    select
        changed_at as started_at,
        lead(changed_at) over (order by changed_at) as ended_at,
        (sum(down) over (order by changed_at))::bigint as nodes_down,
        (sum(installed) over (order by changed_at))::bigint as nodes_installed
    from changes
    qualify nodes_installed > 0
    order by started_at
{% endmacro %}

{# One row: the faults and outages that began in the period, and the time that nodes were down. #}
{% macro stored_downtime() %}
    with clusters as (from ({{ clusters_of_platform() }}) where has_fault_records),

    steps as (
        select
            *,
            {{ seconds_between('started_at', 'ended_at') }} / 86400 as days,
            sum(days) over (order by nodes_down) / sum(days) over () as share_of_time_at_most
        from nodes_down(from_day, to_day, only_cluster, only_platform)
    ),

    levels as (
        select
            sum(nodes_down * days) as node_days_down,
            sum(nodes_down * days) / sum(nodes_installed * days) as nodes_down_share,
            min(nodes_down) filter (where share_of_time_at_most >= 0.99 - 1e-12) as nodes_down_p99,
            max(nodes_down) as nodes_down_max
        from steps
        where not exists (
            from fct_exposure {{ overlapping_period('fct_exposure') }}
            where kind = 'maybe_down' and {{ node_is_of_platform('fct_exposure') }}
        )
    ),

    faults as (
        select
            count(*) as faults,
            count(distinct (fct_faults.cluster, node)) filter (where node is not null) as nodes_with_faults,
            count(*) filter (where ended_at = started_at and not end_is_unknown) as zero_length_faults
        from fct_faults
        {{ within_period('fct_faults', 'started_at') }}
        where {{ is_recorded_fault() }} and {{ fault_is_of_platform() }}
    ),

    outages as (
        select count(*) as outages, count(*) filter (where planned) as planned_outages
        from fct_node_outages
        {{ within_period('fct_node_outages', 'started_at') }}
        where {{ node_is_of_platform('fct_node_outages') }}
    )

    from faults, outages, levels
    where exists (from clusters)
{% endmacro %}

{# Faults by our class, and by the source's own wording. #}
{% macro stored_fault_counts() %}
    with clusters as ({{ clusters_of_platform() }})

    select failure_class, source_level, source_class, description, count(*) as faults
    from fct_faults
    {{ within_period('fct_faults', 'started_at') }}
    where {{ is_recorded_fault() }} and {{ fault_is_of_platform() }}
    group by all
    order by faults desc, failure_class, source_level, source_class, description
{% endmacro %}
