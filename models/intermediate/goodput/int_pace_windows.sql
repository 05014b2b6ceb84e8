-- One row per window of an attempt's timed steps and batch size in it, with the pace that is expected.
-- A pace is in seconds per token, or per step where no tokens are logged.
with attempts as (
    select * from {{ ref('int_pace_groups') }}
),

timed as (
    select *, net_s / units as pace from {{ ref('int_step_pieces') }} where is_timed
),

medians as (
    select run_id, setup_id, batch_class, may_have_likes, median(pace) as pace
    from timed
    inner join attempts using (attempt_no)
    group by run_id, setup_id, batch_class, may_have_likes
),

-- The margin is a box plot's notch: about a 95% interval of the median. It keeps noise from passing for a pace.
windows as (
    select
        attempt_no,
        batch_class,
        window_no,
        sum(net_s) as net_s,
        sum(net_s) >= max(window_s) / 4 as is_full,
        median(pace) as pace,
        1.57 * (percentile_cont(0.75) within group (order by pace) - percentile_cont(0.25) within group (order by pace))
            / sqrt(count(*)) as margin
    from timed
    group by attempt_no, batch_class, window_no
),

-- A pace is sustained if the run kept it, or a better one, for six hours or a tenth of its time.
sustained as (
    select run_id, setup_id, batch_class, min(pace) as pace
    from (
        select
            run_id,
            setup_id,
            batch_class,
            pace + margin as pace,
            sum(net_s) over (partition by run_id, setup_id, batch_class order by pace + margin) as kept_for_s,
            sum(net_s) over (partition by run_id, setup_id, batch_class) as whole_s
        from windows
        inner join attempts using (attempt_no)
        where is_full
    ) as ranked
    where kept_for_s >= greatest(600, least(whole_s / 10, 21600))
    group by run_id, setup_id, batch_class
),

runs as (
    select run_id, setup_id, batch_class, may_have_likes, least(medians.pace, sustained.pace) as pace
    from medians
    left join sustained using (run_id, setup_id, batch_class)
),

-- For any run that is slower than its likes, their median is that of all but the slowest run.
likes as (
    select setup_id, batch_class, median(pace) as pace
    from (
        select *, row_number() over (partition by setup_id, batch_class order by pace desc) as slowness
        from runs
        where may_have_likes
    ) as ranked
    where slowness > 1
    group by setup_id, batch_class
)

select
    attempt_no,
    batch_class,
    window_no,
    least(runs.pace, likes.pace) as baseline_pace,
    likes.pace is not null as has_likes,
    is_full and windows.pace - margin > {{ var('lasting_slowdown_ratio') }} * runs.pace as is_slow
from windows
inner join attempts using (attempt_no)
inner join runs using (run_id, setup_id, batch_class)
left join likes using (setup_id, batch_class)
