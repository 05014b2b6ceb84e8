{% macro price_per_gpu_hour() -%}
    {{ 'null' if var('price_per_gpu_hour') is none else var('price_per_gpu_hour') }}::double
{%- endmacro %}

{# A log with no job record has no observed window, so the ledger is not clipped to one. #}
{% macro ledger_in_period(ledger, by_attempt='fct_attempt_goodput') -%}
    select *
    from (
        from {{ ledger }} where only_platform is null
        union all by name
        -- An attempt on several platforms gives each its share of every bucket.
        select own.* replace (own.gpu_hours * shares.share as gpu_hours)
        from {{ by_attempt }} as own
        {{ join_platform_shares('own') }}
        where only_platform is not null and shares.share > 0
    )
    where {{ is_in_ledger_period() }} and run_id = coalesce(only_run::varchar, run_id)
{%- endmacro %}

{% macro is_in_ledger_period() -%}
    cluster = coalesce(only_cluster::varchar, cluster)
        and day >= coalesce(from_day::date, day) and day < coalesce(to_day::date, day + 1)
{%- endmacro %}

{# An aggregate: the low or high end of the goodput of some rows. #}
{% macro bounded_goodput(end, scatter, rows) -%}
    sum(weight * (mean_{{ end }}_share + ({{ end }}_share - mean_{{ end }}_share) * {{ scatter }})) filter ({{ rows }})
            / sum(weight) filter ({{ rows }})
{%- endmacro %}

{# One row in all, or one per value of the dimension. A null name is "not known". #}
{% macro stored_goodput() %}
    {%- set buckets = ('productive', 'slowdown', 'lost_work', 'checkpoint', 'startup', 'restore', 'hang',
        'restart_wait', 'queue_wait', 'degraded', 'idle', 'other') %}
    {%- set is_pooled = "(only_run is null and only_platform is null and coalesce(dimension::varchar, '') not in ('run', 'user'))" %}
    with ledger as (
        from mart_goodput_pooled
        where {{ is_pooled }} and {{ is_in_ledger_period() }}
        union all by name
        select ledger.*, user_name, team, workload, target_goodput, held_gpu_hours as run_gpu_hours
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
                when 'user' then user_name
                when 'cluster' then ledger.cluster
                when 'method' then ledger.method
                when 'day' then day::varchar
                when 'week' then {{ week_of('day') }}::varchar
                else error('the dimension is run, workload, team, user, cluster, method, day or week')
            end as name
        from ledger
        left join dim_clusters as clusters on clusters.cluster = ledger.cluster
    ),

    -- Weigh by GPU-hours. Plain hours are used only if no row of the group has a known size.
    weighed as (
        select *, case when count(gpu_hours) over (partition by name) > 0 then gpu_hours else hours end as weight
        from named
    ),

    -- Chance errors cancel out: over n runs of equal size, that part of the range shrinks by √n.
    scattered as (
        select
            *
            {%- for column, rows in (('scatter', 'true'), ('targeted_scatter', 'target_goodput is not null')) %},
            least(
                sqrt(sum(gpu_hours * run_gpu_hours) filter (method = 'estimated' and {{ rows }}) over of_name)
                    / nullif(sum(gpu_hours) filter (method = 'estimated' and {{ rows }}) over of_name, 0),
                1
            ) as {{ column }}
            {%- endfor %}
        from weighed
        window of_name as (partition by name)
    )

    select
        name,
        coalesce(sum(weight) filter (bucket = 'productive'), 0) / sum(weight) as goodput,
        least({{ bounded_goodput('low', 'scatter', 'true') }}, goodput) as goodput_low,
        greatest({{ bounded_goodput('high', 'scatter', 'true') }}, goodput) as goodput_high,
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
        least({{ bounded_goodput('low', 'targeted_scatter', 'target_goodput is not null') }}, targeted_goodput) as targeted_low,
        greatest({{ bounded_goodput('high', 'targeted_scatter', 'target_goodput is not null') }}, targeted_goodput) as targeted_high,
        case when targeted_low >= target - 1e-12 then true when targeted_high < target - 1e-12 then false end as meets_target,
        count(distinct run_id)
            + coalesce(sum(pooled_runs) filter (previous_day is null or previous_day < first_day_of_name), 0)::bigint as runs,
        count(distinct run_id) filter (gpu_hours is null) as runs_of_unknown_size,
        min(day) as observed_from,
        max(day) + 1 as observed_to,
        bool_or(simulated) as simulated
    from scattered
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

{# One row per run that lost GPU-hours, with the bucket that took the most. #}
{% macro stored_goodput_lost_runs() %}
    with buckets as (
        select run_id, bucket, sum(gpu_hours) as gpu_hours, min(method) as first_method, max(method) as last_method
        from ({{ ledger_in_period('fct_goodput') }})
        group by run_id, bucket
    ),

    losses as (
        select
            run_id,
            sum(gpu_hours) filter (bucket != 'productive') as gpu_hours_lost,
            gpu_hours_lost / sum(gpu_hours) as lost_share,
            arg_max(bucket, (gpu_hours, bucket)) filter (bucket != 'productive' and gpu_hours > 0) as largest_bucket,
            max(gpu_hours) filter (bucket != 'productive') as largest_gpu_hours,
            if(min(first_method) = max(last_method), min(first_method), 'mixed') as method
        from buckets
        group by run_id
    )

    select run_id, job_name, user_name, team, losses.* exclude (run_id)
    from losses
    inner join dim_runs using (run_id)
    where gpu_hours_lost > 0
    order by gpu_hours_lost desc, run_id
{% endmacro %}

{# One row per job, user or team that held idle GPUs, whether or not its jobs train. #}
{% macro stored_goodput_idle() %}
    {%- set columns = 'cluster, run_id, attempt_id, job_id, day' %}
    {%- set idle -%}
        (select {{ columns }}, gpu_hours from fct_attempt_goodput where bucket = 'idle'
        union all select {{ columns }}, idle_gpu_hours from fct_outside_goodput where idle_gpu_hours > 0)
    {%- endset %}
    select
        case dimension
            when 'job' then ledger.cluster || '/' || ledger.job_id
            when 'user' then jobs.user_name
            when 'team' then jobs.account
            else error('the dimension is job, user or team')
        end as name,
        count(distinct (ledger.cluster, ledger.job_id)) as jobs,
        sum(ledger.gpu_hours) as idle_gpu_hours,
        sum(ledger.gpu_hours) * {{ price_per_gpu_hour() }} as cost,
        case when dimension = 'job' then max(jobs.job_name) end as job_name,
        case when dimension = 'job' then max(jobs.user_name) end as user_name
    from ({{ ledger_in_period(idle, idle) }}) as ledger
    inner join fct_job_attempts as jobs on jobs.attempt_id = ledger.attempt_id
    group by 1
    order by 3 desc, 1
{% endmacro %}

{# One row per reason why time is left out of goodput. #}
{% macro stored_goodput_outside() %}
    select reason, count(distinct run_id) as runs, sum(hours) as hours, sum(gpu_hours) as gpu_hours
    from ({{ ledger_in_period('fct_outside_goodput', 'fct_outside_goodput') }})
    group by reason
    order by reason desc
{% endmacro %}
