-- One row per GPU, day and spell in which every reading showed it unused.
{{ config(post_hook="{{ add_dropped_days() }}") }}
{% set longest_usual_gap_s = 3660 %}
{% set midnight, next_midnight = 'day::timestamp', add_days('day', 1) ~ '::timestamp' %}

-- A small number stands in for a GPU's names while the samples are sorted.
with numbered as (
    select span_id, dense_rank() over (order by cluster, node, gpu)::int as gpu_no
    from {{ ref('int_telemetry_series') }}
    where metric = 'gpu_utilization'
),

moments as (
    select gpu_no, min(span_id) as span_id, ts::date as day, ts, max(value) < {{ var('idle_utilization') }} as is_idle
    from {{ ref('int_telemetry_readings') }}
    inner join numbered using (span_id)
    where value is not null and metric = 'gpu_utilization'
    group by gpu_no, ts
),

stepped as (
    select
        *,
        lag(is_idle) over in_turn as was_idle,
        {{ seconds_between('lag(ts) over in_turn', 'ts') }} as since_last_s,
        {{ seconds_between('ts', 'lead(ts) over in_turn') }} as until_next_s
    from moments
    window in_turn as (partition by gpu_no, day order by ts)
),

-- Readings further apart than reach_s leave the time between them unknown.
paces as (
    select
        gpu_no, day, median(since_last_s) as usual_gap_s,
        greatest(1.5 * median(since_last_s), {{ var('telemetry_gap_minutes') * 60 }}) as reach_s
    from stepped
    group by gpu_no, day
    having median(since_last_s) <= {{ longest_usual_gap_s }}
),

idle as (
    select
        *,
        sum(
            case when was_idle and since_last_s <= reach_s then 0 else 1 end
        ) over (partition by gpu_no, day order by ts) as spell
    from stepped
    inner join paces using (gpu_no, day)
    where is_idle
),

-- A spell runs from its first reading to its last. It reaches one gap further only where no reading says otherwise.
spells as (
    select
        day,
        min(span_id) as span_id,
        min(usual_gap_s) as usual_gap_s,
        min(
            case
                when since_last_s is null and {{ seconds_between(midnight, 'ts') }} <= usual_gap_s then {{ midnight }}
                else ts
            end
        )
            as started_at,
        max(
            case
                when until_next_s <= reach_s then ts
                else least({{ add_seconds('ts', 'usual_gap_s') }}, {{ next_midnight }})
            end
        )
            as ended_at
    from idle
    group by gpu_no, day, spell
    -- One reading may have caught a save.
    having count(*) > 1
)

select day, {{ series_anchor() }}, started_at, ended_at, usual_gap_s
from spells
inner join {{ ref('int_telemetry_series') }} as spans using (span_id)
where {{ seconds_between('started_at', 'ended_at') }} >= {{ var('idle_minutes') * 60 }}
