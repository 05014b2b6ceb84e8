-- One row per observed cluster: how many times as much as Poisson's its counts of incidents vary.
with weeks as (
    select
        days.cluster,
        floor({{ days_between('observed_from', 'day') }} / 7) as week,
        sum(incidents) as incidents,
        sum(gpu_hours) as gpu_hours
    from {{ ref('mart_incidents_daily') }} as days
    inner join {{ ref('dim_clusters') }} as clusters on clusters.cluster = days.cluster
    group by days.cluster, floor({{ days_between('observed_from', 'day') }} / 7)
    having sum(days.gpu_hours) > 0
),

expected as (
    select
        *,
        gpu_hours * sum(incidents) over (partition by cluster) / sum(gpu_hours) over (partition by cluster) as expected
    from weeks
),

paired as (
    select
        *,
        (incidents - expected) * (lag(incidents - expected) over by_week) as carried,
        incidents + (lag(incidents) over by_week) as both_incidents,
        gpu_hours / (gpu_hours + (lag(gpu_hours) over by_week)) as share
    from expected
    window by_week as (partition by cluster order by week)
),

moves as (
    select
        *,
        pow(incidents - both_incidents * share, 2) / greatest(both_incidents * share * (1 - share), 0.25) as jump
    from paired
),

sums as (
    select
        cluster,
        sum(incidents) as incidents,
        -- Weeks with little exposure count for less.
        pow(sum(gpu_hours), 2) / sum(pow(gpu_hours, 2)) as weeks,
        sum(pow(incidents - expected, 2)) as squares,
        coalesce(sum(carried), 0) as carried,
        sum(expected) - sum(pow(expected, 2)) / nullif(sum(expected), 0) as poisson_squares,
        -- A lasting change is no burst. It moves one week from the last, where bursts move many.
        case when count(jump) >= 8 then greatest((sum(jump) - max(jump)) / (count(jump) - 1), 1) end as mean_jump
    from moves
    group by cluster
),

measured as (
    select
        *,
        coalesce(squares / nullif(round(poisson_squares, 9), 0), 1) as pearson,
        coalesce(greatest((carried + squares / weeks) / nullif(round(poisson_squares, 9), 0), 0), 0) as carry_over,
        weeks >= 21 and squares < poisson_squares * (1 + 2 * sqrt(2 / greatest(weeks - 1, 1))) as is_calm
    from sums
)

select
    cluster,
    coalesce(weeks, 0)::double as weeks
    {%- for name, variance in {'week': 'pearson, 3 * mean_jump', 'long':
        'pearson + 3 * carry_over, 6 * mean_jump'}.items() %},
    case
        when coalesce(incidents, 0) = 0 then 1
        when is_calm then least(greatest(pearson, 1), 1.25)
        -- The setting burst_factor counts as three weeks. The last factor allows for the error of
        -- the estimate, as Student's t does.
        else greatest(
            ((weeks - 1) * least({{ variance }}) + 3 * {{ var('burst_factor') }}) / (weeks + 2) * (1 + 4 / (weeks + 8)),
            1
        )
    end::double as {{ name }}_dispersion
    {%- endfor %}
from {{ ref('dim_clusters') }}
left join measured using (cluster)
where observed_from is not null
