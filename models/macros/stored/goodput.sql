{% macro price_per_gpu_hour() -%}
    {{ 'null' if var('price_per_gpu_hour') is none else var('price_per_gpu_hour') }}::double
{%- endmacro %}

{# A log with no job record has no observed window, so the ledger is not clipped to one. #}
{% macro ledger_in_period(ledger) -%}
    select *
    from (
        from {{ ledger }} where only_platform is null
        union all by name
        -- An attempt on several platforms gives each its share of every bucket.
        select own.* replace (own.gpu_hours * shares.share as gpu_hours)
        from fct_attempt_goodput as own
        {{ join_platform_shares('own') }}
        where only_platform is not null and shares.share > 0
    )
    where {{ is_in_ledger_period() }} and run_id = coalesce(only_run::varchar, run_id)
{%- endmacro %}

{% macro is_in_ledger_period() -%}
    cluster = coalesce(only_cluster::varchar, cluster)
        and day >= coalesce(from_day::date, day) and day < coalesce(to_day::date, day + 1)
{%- endmacro %}

{# One row in all, or one per value of the dimension. A null name is "not known". #}
{% macro stored_goodput() %}
    {%- set buckets = ('productive', 'slowdown', 'lost_work', 'checkpoint', 'startup', 'restore', 'hang',
        'restart_wait', 'queue_wait', 'degraded', 'other') %}
    {%- set is_pooled = "(only_run is null and only_platform is null and dimension::varchar is distinct from 'run')" %}
    with ledger as (
        from mart_goodput_pooled
        where {{ is_pooled }} and {{ is_in_ledger_period() }}
        union all by name
        select ledger.*, team, workload, target_goodput
        from ({{ ledger_in_period('fct_goodput') }}) as ledger
        inner join dim_runs as runs on runs.run_id = ledger.run_id
        where not {{ is_pooled }}
    ),

    named as (
        select
            ledger.*,
            greatest(from_day::date, case dimension::varchar when 'day' then day when 'week' then {{ week_of('day') }} end)
                as first_day_of_name,
            coalesce(clusters.simulated, false) as simulated,
            case coalesce(dimension::varchar, 'all')
                when 'all' then null
                when 'run' then ledger.run_id
                when 'workload' then workload
                when 'team' then team
                when 'cluster' then ledger.cluster
                when 'method' then ledger.method
                when 'day' then day::varchar
                when 'week' then {{ week_of('day') }}::varchar
                else error('the dimension is run, workload, team, cluster, method, day or week')
            end as name
        from ledger
        left join dim_clusters as clusters on clusters.cluster = ledger.cluster
    ),

    -- Time on an unknown number of GPUs can't be added to GPU-hours, so it counts only on its own.
    weighed as (
        select *, case when count(gpu_hours) over (partition by name) > 0 then gpu_hours else hours end as weight
        from named
    )

    select
        name,
        coalesce(sum(weight) filter (bucket = 'productive'), 0) / sum(weight) as goodput,
        case when count(distinct method) filter (weight is not null) > 1 then 'mixed'
            else min(method) filter (weight is not null) end as method,
        coalesce(sum(weight) filter (method = 'measured'), 0) / sum(weight) as measured_share,
        sum(gpu_hours) as total_gpu_hours,
        {%- for column, figure in (('gpu_hours', 'gpu_hours'), ('hours', 'hours'), ('shares', 'weight')) %}
        {
            {%- for bucket in buckets %}
            '{{ bucket }}': sum(case when bucket = '{{ bucket }}' then {{ figure }} else 0 * {{ figure }} end)
                {{- ' / sum(weight)' if column == 'shares' }}{{ ',' if not loop.last }}
            {%- endfor %}
        } as {{ column }},
        {%- endfor %}
        -- Only the runs that have a target are held to one.
        sum(weight * target_goodput) / sum(weight) filter (target_goodput is not null) as target,
        sum(weight * (bucket = 'productive')::int) filter (target_goodput is not null)
            / sum(weight) filter (target_goodput is not null) as targeted_goodput,
        targeted_goodput >= target - 1e-12 as meets_target,
        count(distinct run_id)
            + coalesce(sum(pooled_runs) filter (previous_day is null or previous_day < first_day_of_name), 0)::bigint as runs,
        count(distinct run_id) filter (gpu_hours is null) as runs_of_unknown_size,
        min(day) as observed_from,
        max(day) + 1 as observed_to,
        bool_or(simulated) as simulated
    from weighed
    group by name
    order by name nulls last
{% endmacro %}

{# One row per class or owner: the ledger's time in the period that is charged to its interruptions. #}
{% macro stored_goodput_losses() %}
    select
        case dimension
            when 'failure_class' then failure_class
            when 'owner' then owner
            else error('the dimension is failure_class or owner')
        end as name,
        count(distinct coalesce(merged_into, interruption_id)) as interruptions,
        sum(ledger.gpu_hours) as gpu_hours_lost,
        sum(ledger.gpu_hours) * {{ price_per_gpu_hour() }} as cost
    from ({{ ledger_in_period('fct_attempt_goodput') }}) as ledger
    inner join fct_interruptions using (interruption_id)
    where correction is distinct from 'excluded'
    group by 1
    order by 3 desc nulls last, 1
{% endmacro %}

{# One row per bucket and cause that is known for it. #}
{% macro stored_goodput_causes() %}
    select bucket, cause, sum(gpu_hours) as gpu_hours, sum(hours) as hours
    from ({{ ledger_in_period('fct_attempt_goodput') }})
    where cause is not null
    group by bucket, cause
    order by bucket, cause
{% endmacro %}
