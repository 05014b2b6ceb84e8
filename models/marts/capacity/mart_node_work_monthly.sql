-- One row per node and calendar month in which jobs held it.
{% set first_month = "date_trunc('month', started_at)" %}
{% set month_after = "date_trunc('month', " ~ add_days('month', 31) ~ ")::timestamp" %}

with attempts as (
    select cluster, host_list_key, stated_cluster, gpus - standby_gpus as gpus, started_at, counted_until as ended_at
    from {{ ref('int_attempts') }}
    where started_at < counted_until and gpus > standby_gpus
),

steps as (
    select
        *,
        {{ each_integer('0', '12 * (year(ended_at) - year(started_at)) + month(ended_at) - month(started_at)') }}
            as step
    from attempts
),

months as (
    select *, date_trunc('month', {{ add_days(first_month ~ '::date', '15 + 30.4 * step') }})::date as month from steps
),

-- Jobs reuse lists of nodes, so adding up by list first leaves far fewer rows to give to nodes.
by_list as (
    select
        cluster,
        host_list_key,
        stated_cluster,
        month,
        sum(
            gpus * {{ seconds_between(
                'greatest(started_at, month::timestamp)', 'least(ended_at, ' ~ month_after ~ ')'
            ) }}
        )
            / 3600 as gpu_hours
    from months
    group by cluster, host_list_key, stated_cluster, month
)

select by_list.cluster, node, month, sum(gpu_hours / listed_nodes)::double as gpu_hours
from by_list
inner join {{ ref('int_host_lists') }} using (host_list_key, stated_cluster)
where gpu_hours > 0
group by by_list.cluster, node, month
