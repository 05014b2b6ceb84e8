-- One row per measured attempt, with the step time that is expected of it, and its own.
with measured as (
    select * from {{ ref('int_numbered_attempts') }} where method = 'measured'
),

mixed_clusters as (
    select cluster from {{ ref('dim_nodes') }} group by cluster having min(platform) != max(platform)
),

-- An older platform is not a slow one, so where a cluster has several, each has its own pace.
platforms as (
    select attempt_id, first_platform || ' to ' || last_platform as platform_key
    from {{ ref('int_attempt_places') }}
    inner join mixed_clusters using (cluster)
),

attempts as (
    select measured.*, coalesce(platform_key, '') as platform_key
    from measured
    left join platforms on platforms.attempt_id = measured.attempt_id
),

timed as (
    select attempt_no, net_s / steps as step_s, steps
    from {{ ref('int_step_pieces') }}
    where is_timed and steps > 0 and net_s > 0
),

medians as (
    select run_id, cluster, platform_key, job_name, gpus, median(step_s) as step_s
    from timed
    inner join attempts using (attempt_no)
    group by run_id, cluster, platform_key, job_name, gpus
),

-- For any run that is slower than its likes, their median is that of all but the slowest run.
likes as (
    select cluster, platform_key, job_name, gpus, median(step_s) as step_s
    from (
        select *, row_number() over (partition by cluster, platform_key, job_name, gpus order by step_s desc) as slowness
        from medians
    ) as ranked
    where slowness > 1
    group by cluster, platform_key, job_name, gpus
),

own as (
    select
        attempt_no,
        count(*) as timed_rows,
        sum(steps) as timed_steps,
        median(step_s) as median_s,
        percentile_cont(0.99) within group (order by step_s) as p99_s
    from timed
    group by attempt_no
),

stated as (
    select
        *,
        coalesce(
            {%- for column in ('run_id', 'job_name') %}{% for name, seconds in var('baseline_step_seconds').items() %}
            case when {{ column }} = '{{ name }}' then {{ seconds }}::double end,
            {%- endfor %}{% endfor %}
            null::double, null::double
        ) as stated_s
    from attempts
)

select
    attempts.attempt_no,
    attempts.platform_key,
    coalesce(stated_s, least(medians.step_s, likes.step_s)) as baseline_s,
    case when stated_s is not null then 'stated' when likes.step_s is not null then 'like_jobs' else 'own_run' end
        as baseline_from,
    timed_rows,
    timed_steps,
    median_s,
    p99_s
from stated as attempts
left join own on own.attempt_no = attempts.attempt_no
left join medians
    on medians.run_id = attempts.run_id and medians.cluster = attempts.cluster and medians.platform_key = attempts.platform_key
    and medians.job_name is not distinct from attempts.job_name and medians.gpus is not distinct from attempts.gpus
left join likes
    on likes.cluster = attempts.cluster and likes.platform_key = attempts.platform_key
    and likes.job_name = attempts.job_name and likes.gpus = attempts.gpus
