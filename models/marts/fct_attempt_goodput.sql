-- One row per attempt, day, bucket, cause and interruption charged.
{{ kept_by('run_id', int_charged_spans='run_id', int_ledger_attempts='run_id', int_slow_causes='run_id') }}

with ledger as (
    select attempt_id, day, bucket, cause, interruption_id, sum(duration_s) as duration_s
    from {{ ref('int_charged_spans') }}
    group by attempt_id, day, bucket, cause, interruption_id
)

select
    cluster,
    attempts.run_id,
    attempts.attempt_id,
    job_id,
    ledger.day,
    bucket,
    coalesce(ledger.cause, slow_causes.cause) as cause,
    ledger.interruption_id,
    (duration_s * gpus / 3600)::double as gpu_hours,
    (duration_s / 3600)::double as hours,
    method
from ledger
inner join {{ ref('int_ledger_attempts') }} as attempts on attempts.attempt_id = ledger.attempt_id
left join {{ ref('int_slow_causes') }} as slow_causes
    on slow_causes.attempt_id = ledger.attempt_id and slow_causes.day = ledger.day and bucket = 'slowdown'
