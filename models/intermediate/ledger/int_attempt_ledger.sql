-- One row per attempt, day, bucket, cause and interruption charged, in goodput or outside it.
{{ config(meta={
    'partitioned_by': 'run_id',
    'partition_inputs': {
        'int_charged_spans': 'run_id',
        'int_ledger_attempts': 'run_id',
        'int_slow_causes': 'run_id',
        'int_idle_attempts': {'through': 'int_ledger_attempts', 'column': 'attempt_id'},
    },
}) }}

with ledger as (
    select
        attempt_id, day, bucket, cause, interruption_id, sum(duration_s) as duration_s,
        {{ summed_share_bounds('duration_s') }}
    from {{ ref('int_charged_spans') }}
    group by attempt_id, day, bucket, cause, interruption_id
),

-- Idle GPUs fill an attempt's day in turns: first the time in which a log already says why they were
-- unused, then the time that it leaves unexplained, and last its steps. An estimate explains nothing.
turns as (
    select
        ledger.*,
        idle_gpu_s,
        gpus,
        standby_gpus,
        method,
        case
            when cause = 'suspended' then 1
            when method = 'estimated' or bucket = 'other' then 2
            when bucket in ('productive', 'slowdown', 'lost_work') then 3
            else 1
        end as turn
    from ledger
    inner join {{ ref('int_idle_attempts') }} using (attempt_id, day)
    inner join {{ ref('int_ledger_attempts') }} using (attempt_id)
    where bucket not in ('restart_wait', 'queue_wait', 'between_jobs') and coalesce(cause != 'not_queued', true)
),

-- Standby GPUs are meant to be idle.
filled as (
    select
        *,
        round(least(greatest(1 + (
            (idle_gpu_s - standby_gpus * (sum(duration_s) over (partition by attempt_id, day))) / gpus
            - (sum(duration_s) over (partition by attempt_id, day order by turn))
        ) / nullif(sum(duration_s) over (partition by attempt_id, day, turn), 0), 0), 1), 9) as idle_share
    from turns
),

idled as (
    select * from filled where idle_share > 0 and (turn = 2 or (turn = 3 and bucket != 'lost_work'))
),

parts as (
    select
        ledger.attempt_id, ledger.day, ledger.bucket, ledger.cause, ledger.interruption_id,
        ledger.duration_s * (1 - coalesce(idle_share, 0)) as duration_s
        {%- for bound in share_bounds() %}, ledger.{{ bound }}{% endfor %}
    from ledger
    left join idled
        on idled.attempt_id = ledger.attempt_id and idled.day = ledger.day and idled.bucket = ledger.bucket
        and idled.cause is not distinct from ledger.cause
        and idled.interruption_id is not distinct from ledger.interruption_id
    where coalesce(idle_share, 0) < 1
    union all
    select
        attempt_id, day, 'idle', case when turn = 3 then 'during_steps' end, null, sum(duration_s * idle_share), 0, 0,
        0, 0
    from idled
    group by attempt_id, day, turn
)

select
    cluster,
    attempts.run_id,
    attempts.attempt_id,
    job_id,
    parts.day,
    bucket,
    coalesce(parts.cause, slow_causes.cause) as cause,
    parts.interruption_id,
    (duration_s * gpus / 3600)::double as gpu_hours,
    (duration_s / 3600)::double as hours,
    method,
    {{ share_bounds() | join(', ') }},
    is_training and bucket != 'between_jobs' as is_in_goodput
from parts
inner join {{ ref('int_ledger_attempts') }} as attempts on attempts.attempt_id = parts.attempt_id
left join {{ ref('int_slow_causes') }} as slow_causes
    on slow_causes.attempt_id = parts.attempt_id and slow_causes.day = parts.day and bucket = 'slowdown'
