-- One row per straggler and node that could be it, after tests and throttling have narrowed the suspects.
with paces as (
    select * from {{ ref('int_job_paces') }}
),

spells as (
    select
        straggler_id as lead_id,
        median(median_s / unhindered_s) as step_ratio,
        sum(slowdown_gpu_hours) as slowdown_gpu_hours,
        sum(step_gpu_hours * (1 - unhindered_s / median_s)) as excess_gpu_hours
    from {{ ref('mart_job_pace') }}
    where straggler_id is not null
    group by straggler_id
),

suspects as (
    select
        suspects.*,
        {{ from_epoch_microseconds('earliest.from_us') }} as started_at,
        {{ from_epoch_microseconds('latest.from_us') }} as last_start_at,
        {{ from_epoch_microseconds('latest.to_us') }} as last_slow_at
    from {{ ref('int_straggler_suspects') }} as suspects
    inner join paces as earliest on earliest.cluster = suspects.cluster and earliest.turn = suspects.first_turn
    inner join paces as latest on latest.cluster = suspects.cluster and latest.turn = suspects.last_turn
),

-- One good attempt that a slow one followed is no recovery.
recoveries as (
    select lead_id, suspects.node, min(case when not is_behind then held_from end) as recovered_at
    from suspects
    inner join {{ ref('fct_attempt_nodes') }} as nodes
        on nodes.cluster = suspects.cluster and nodes.node = suspects.node
    inner join paces on paces.attempt_id = nodes.attempt_id
    where turn > last_turn and is_behind is not null
    group by lead_id, suspects.node
    having sum(case when is_behind then 0 else 1 end) >= 2 or not max_by(is_behind, turn)
),

repairs as (
    select lead_id, node, min(repaired_at) as repaired_at
    from suspects
    inner join {{ ref('fct_repairs') }} using (cluster, node)
    where repaired_at > last_start_at
    group by lead_id, node
),

bounded as (
    select suspects.*, least(recovered_at, repaired_at) as ended_at
    from suspects
    left join recoveries using (lead_id, node)
    left join repairs using (lead_id, node)
),

culprits as (
    select check_id, min(node) as culprit from {{ ref('fct_check_nodes') }} where is_singled_out group by check_id
),

-- A run that was slow beside its peers counts as failed, whatever its tool said. One that another
-- node made slow is left out.
results as (
    select
        results.cluster, results.node, results.gpu, results.test, results.started_at, fabric,
        results.passed and not coalesce(is_bad, false) as passed
    from {{ ref('fct_validations') }} as results
    left join {{ ref('fct_check_nodes') }} as judged
        on judged.check_id = results.check_id and judged.cluster = results.cluster and judged.node = results.node
    left join culprits on culprits.check_id = results.check_id
    where results.passed is not null and coalesce(failure_kind, '') != 'setup'
        and coalesce(culprit = results.node, true)
),

tests as (
    select
        lead_id,
        node,
        test,
        bool_and(passed) as passed,
        -- The node is given the most specific layer that failed.
        max(case
            when passed then null
            when gpu is not null then '3 gpu'
            when fabric = 'network' then '1 network'
            when regexp_extract(lower(test), 'nccl|reduce|gather|to_?all|broadcast|sendrecv|nvlink', 0) != ''
                then '2 collective'
            else '0 host'
        end) as ranked_layer
    from bounded
    inner join results using (cluster, node)
    where results.started_at >= bounded.started_at and coalesce(results.started_at < ended_at, true)
    group by lead_id, node, test, results.started_at
),

-- A pass clears a node only of what that test is seen to catch, as when it failed with another partner.
tested as (
    select
        lead_id,
        node,
        sum(case when passed then 0 else 1 end) as failed_tests,
        sum(case when passed then 1 else 0 end) as passed_tests,
        sum(case when not passed then 1 when is_telling then -1 else 0 end) as test_score,
        min(case when not passed then test end) as failed_test,
        substring(max(ranked_layer), 3) as tested_layer
    from (select *, not bool_and(passed) over (partition by lead_id, test) as is_telling from tests) as marked
    group by lead_id, node
),

-- Throttling explains a spell only if it was there on most of its days.
throttled as (
    select
        lead_id, node, gpu, cause as throttle_cause, min(clock_mhz / nullif(usual_clock_mhz, 0)) as clock_ratio,
        sum(throttled_s) as spell_s
    from bounded
    inner join {{ ref('mart_throttling_daily') }} using (cluster, node)
    where day >= started_at::date and day <= coalesce(ended_at::date, day) and is_abnormal is not null
    group by lead_id, node, gpu, cause
    having sum(case when is_abnormal then 1 else 0 end) * 2 > count(*)
    qualify row_number() over (partition by lead_id, node order by spell_s desc nulls last, throttle_cause, gpu) = 1
),

narrowed as (
    select *
    from (
        select
            bounded.*,
            count(*) over (partition by lead_id) as suspects_by_speed,
            failed_tests, passed_tests, failed_test, tested_layer, throttle_cause, clock_ratio,
            coalesce(test_score, 0) + (throttle_cause is not null)::int as signs
        from bounded
        left join tested using (lead_id, node)
        left join throttled using (lead_id, node)
    ) as signed
    qualify signs = max(signs) over (partition by lead_id)
)

select
    lead_id as straggler_id,
    cluster,
    platform,
    node,
    count(*) over (partition by lead_id) as suspects,
    suspects_by_speed,
    started_at,
    last_slow_at,
    ended_at,
    case when throttle_cause is not null then 'gpu' else coalesce(tested_layer, 'host') end as layer,
    slow_attempts,
    good_attempts,
    step_ratio::double as step_ratio,
    adjusted_p::double as adjusted_p,
    slowdown_gpu_hours,
    excess_gpu_hours,
    coalesce(failed_tests, 0)::bigint as failed_tests,
    coalesce(passed_tests, 0)::bigint as passed_tests,
    failed_test,
    throttle_cause,
    clock_ratio
from narrowed
inner join spells using (lead_id)
left join (select cluster, node, platform from {{ ref('dim_nodes') }}) as nodes using (cluster, node)
