-- One row per attempt with a timed step, beside its like attempts: those of its cluster, platform, name and size.
with attempts as (
    select
        attempts.*,
        baseline_s, baseline_from, timed_rows, timed_steps, median_s,
        case when timed_rows >= {{ var('tail_min_rows') }} then p99_s end as p99_s,
        -- A job with no name is compared only with the attempts of its own run.
        {{ stable_id(['cluster', 'platform_key', 'job_name', 'case when job_name is null then run_id end', 'gpus']) }}
            as likes_id
    from {{ ref('int_numbered_attempts') }} as attempts
    inner join {{ ref('int_step_baselines') }} using (attempt_no)
    where timed_rows > 0
),

likes as (
    select
        likes_id,
        count(*) as attempts,
        min(run_id) = max(run_id) as is_one_run,
        max(median_s) as slowest_s,
        percentile_cont(0.1) within group (order by median_s) as fast_s,
        case when count(p99_s) >= 3 then median(p99_s / median_s) else 1 end as usual_tail_ratio
    from attempts
    group by likes_id
),

compared as (
    select
        attempts.*,
        likes.attempts - 1 as like_attempts,
        is_one_run,
        slowest_s,
        baseline_s * usual_tail_ratio as expected_p99_s,
        -- Where most like attempts hold a straggler, their median is slow too, but the fastest are not.
        case
            when baseline_from = 'stated' then baseline_s
            when likes.attempts > 1 then least(baseline_s, fast_s)
        end as unhindered_s
    from attempts
    inner join likes using (likes_id)
)

select
    attempt_no, attempt_id, run_id, cluster, job_id, job_name, gpus, from_us, to_us, likes_id, like_attempts,
    timed_rows, timed_steps, baseline_from, baseline_s, median_s, p99_s, expected_p99_s, unhindered_s,
    -- These three are null where there is nothing to compare it with.
    case when unhindered_s is not null then median_s > {{ var('slow_step_ratio') }} * baseline_s + 1e-9 end as is_slow,
    case
        when unhindered_s is not null then p99_s > {{ var('slow_step_ratio') }} * expected_p99_s + 1e-9
    end as has_slow_tail,
    -- A run that kept one pace throughout, and has no like, may have held a straggler throughout.
    case
        when baseline_from = 'stated' or not is_one_run or slowest_s > {{ var('slow_step_ratio') }} * unhindered_s
            then median_s > {{ var('slow_step_ratio') }} * unhindered_s + 1e-9
    end as is_behind,
    row_number() over (partition by cluster order by from_us, to_us, attempt_id) as turn
from compared
