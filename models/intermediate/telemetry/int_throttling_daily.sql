-- One row per GPU, day and cause of throttling that was looked for.
-- It reads nothing that is built on faults, so that faults can be built on it.
{{ config(meta={'published_as': 'mart_throttling_daily'}) }}
{% set counters = throttle_counters() %}
{% set min_s = var('throttle_min_seconds') %}

with daily as (
    select
        cluster, node, gpu, gpu_uuid, day, metric, increase, min_value, max_value, mean_value, last_value, first_at,
        last_at
    from {{ ref('int_telemetry_daily') }}
    where samples > 0 and metric in ('{{ counters | join("', '") }}', 'power_limit_w', 'gpu_utilization')
),

-- A day's increase runs from the last reading before it. A first reading is a total of unknown age.
counter_days as (
    select
        *,
        case metric {% for counter, cause in counters.items() %}when '{{ counter }}' then '{{ cause }}' {% endfor %}end
            as cause,
        coalesce(lag(last_at) over (partition by cluster, node, gpu, gpu_uuid, metric order by day), first_at)
            as from_at
    from daily
    where metric in ('{{ counters | join("', '") }}')
),

by_counter as (
    select
        cluster, node, gpu, day, cause,
        sum(increase) as throttled_s,
        sum(case when increase is not null then {{ seconds_between('from_at', 'last_at') }} end) as observed_s,
        max_by(last_value, last_at) as lifetime_s,
        min(from_at) as from_at,
        max(last_at) as read_at
    from counter_days
    group by cluster, node, gpu, day, cause, metric
),

vetted as (
    select *, coalesce(not {{ fits_in('throttled_s', 'observed_s') }}, false) as is_impossible from by_counter
),

counted as (
    select
        cluster, node, gpu, day, cause,
        max(case when not is_impossible then least(throttled_s, observed_s) end) as throttled_s,
        max(case when not is_impossible then observed_s end) as observed_s,
        max(case when not is_impossible then lifetime_s end) as lifetime_s,
        min(from_at) as from_at,
        max(read_at) as read_at,
        bool_or(is_impossible) as has_impossible_counter
    from vetted
    group by cluster, node, gpu, day, cause
),

sampled as (
    select
        series.cluster, series.node, series.gpu, rolled.day, rolled.cause, samples, throttled_samples, busy_samples,
        observed_s, throttled_s, clock_mhz, busy_clock_mhz, first_seen_at, last_seen_at, read_at, free_clock_mhz
    from {{ ref('int_rolled_throttling') }} as rolled
    {{ join_anchored_series('rolled') }}
    -- As in fct_telemetry_daily, for two GPUs of a dropped day that prove to be one.
    qualify row_number() over (
        partition by series.cluster, series.node, series.gpu, rolled.day, rolled.cause
        order by samples desc, rolled.spelling_key, rolled.anchor_at
    ) = 1
),

gauges as (
    select
        cluster, node, gpu, day,
        min(case when metric = 'power_limit_w' then min_value end) as limit_w,
        max(case when metric = 'power_limit_w' then max_value end) as highest_limit_w,
        max(case when metric = 'power_limit_w' then mean_value end) as mean_limit_w,
        max(case when metric = 'gpu_utilization' then max_value end) < {{ var('idle_utilization') }} as was_idle
    from daily
    where metric in ('power_limit_w', 'gpu_utilization')
    group by cluster, node, gpu, day
),

platforms as (
    select cluster, node, value as platform from {{ ref('int_stated_attributes') }} where attribute = 'platform'
),

gpu_models as (
    select cluster, node, max(model) as gpu_model from {{ ref('int_deduped_sightings') }} group by cluster, node
),

joined as (
    select
        coalesce(counted.cluster, sampled.cluster) as cluster,
        coalesce(counted.node, sampled.node) as node,
        coalesce(counted.gpu, sampled.gpu) as gpu,
        coalesce(counted.day, sampled.day) as day,
        coalesce(counted.cause, sampled.cause) as cause,
        -- A counter misses nothing between samples, so it goes first, unless it saw far less of the day.
        coalesce(counted.observed_s >= coalesce(sampled.observed_s, 0) / 2, false) as by_counter,
        counted.throttled_s as counted_s,
        counted.observed_s as counted_over_s,
        sampled.throttled_s as sampled_s,
        sampled.observed_s as sampled_over_s,
        counted.from_at,
        coalesce(sampled.read_at, counted.read_at) as read_at,
        coalesce(has_impossible_counter, false) as has_impossible_counter,
        lifetime_s, samples, throttled_samples, busy_samples, clock_mhz, busy_clock_mhz, free_clock_mhz,
        first_seen_at, last_seen_at
    from counted
    full join sampled
        on sampled.cluster = counted.cluster and sampled.node = counted.node and sampled.day = counted.day
        and coalesce(sampled.gpu, '') = coalesce(counted.gpu, '') and sampled.cause = counted.cause
),

described as (
    select
        joined.*,
        case when by_counter then counted_s else sampled_s end as throttled_s,
        case when by_counter then counted_over_s else sampled_over_s end as observed_s,
        case when was_idle then 0 else busy_samples / nullif(throttled_samples, 0) end as busy_share,
        platform,
        coalesce(platform, gpu_model) is not null as has_peers,
        -- GPUs of no known kind can only be set against the others of their node.
        coalesce(platform, gpu_model, 'node ' || joined.node) as peers,
        limit_w,
        highest_limit_w,
        (highest_limit_w - mean_limit_w) / nullif(highest_limit_w - limit_w, 0) as lowered_share
    from joined
    left join gauges
        on gauges.cluster = joined.cluster and gauges.node = joined.node and gauges.day = joined.day
        and coalesce(gauges.gpu, '') = coalesce(joined.gpu, '')
    left join platforms on platforms.cluster = joined.cluster and platforms.node = joined.node
    left join gpu_models on gpu_models.cluster = joined.cluster and gpu_models.node = joined.node
),

usual as (
    select
        cluster,
        peers,
        percentile_cont(0.75) within group (order by highest_limit_w) as usual_limit_w,
        percentile_cont(0.75) within group (order by free_clock_mhz) as usual_clock_mhz
    from described
    group by cluster, peers
),

judged as (
    select
        *,
        case
            when throttled_s is null and samples is null then null
            when not coalesce(throttled_s >= least({{ min_s }}, observed_s / 2), throttled_samples > 0) then false
            when cause != 'power_cap' then true
            -- A busy GPU sits at its usual limit by design.
            when limit_w < usual_limit_w * {{ var('lowered_limit_ratio') }} then true
            when has_peers and limit_w is not null then false
            when limit_w >= max(usual_limit_w) over (partition by cluster) * {{ var('lowered_limit_ratio') }} then false
        end as is_abnormal
    from described
    inner join usual using (cluster, peers)
)

select
    cluster,
    platform,
    node,
    gpu,
    day,
    cause,
    case when by_counter then 'counter' when sampled_s is not null then 'samples' else 'snapshot' end as basis,
    throttled_s::double as throttled_s,
    observed_s::double as observed_s,
    is_abnormal,
    case
        when not is_abnormal then 0 * throttled_s
        -- Where the limit was lowered for a part of the day, the rest was the usual cap.
        when is_abnormal and cause = 'power_cap' and throttled_s > lowered_share * observed_s
            and highest_limit_w >= usual_limit_w * {{ var('lowered_limit_ratio') }} then lowered_share * observed_s
        when is_abnormal then throttled_s
    end::double as abnormal_s,
    coalesce(
        last_seen_at = read_at, case when samples > 0 then false end,
        counted_s >= least({{ min_s }}, counted_over_s / 2)
    )
        as is_active,
    coalesce(first_seen_at, case when throttled_s > 0 then from_at end) as first_seen_at,
    coalesce(last_seen_at, case when throttled_s > 0 then read_at end) as last_seen_at,
    read_at,
    samples,
    throttled_samples,
    busy_share::double as busy_share,
    clock_mhz,
    usual_clock_mhz::double as usual_clock_mhz,
    case
        when not coalesce(is_abnormal, false) or throttled_s is null then null
        when busy_share = 0 or busy_clock_mhz >= usual_clock_mhz then 0
        else throttled_s * busy_share * (1 - busy_clock_mhz / nullif(usual_clock_mhz, 0))
    end::double as estimated_lost_s,
    limit_w,
    usual_limit_w::double as usual_limit_w,
    lifetime_s,
    has_impossible_counter
from judged
