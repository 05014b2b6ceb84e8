-- One row per stop whose cause is not known, with the inputs that were missing when it happened.
{{ config(meta={'published_as': 'fct_attribution_gaps'}) }}

with interruptions as (
    select * from {{ ref('int_judged_interruptions') }}
),

failures as (
    select *
    from {{ ref('int_job_stops') }}
    where outcome in ('FAILED', 'REQUEUED', 'PAUSED') and stop_id not in (select interruption_id from interruptions)
),

gaps as (
    select interruption_id as stop_id, 'unattributed' as kind, cluster, occurred_at, attempt_id, job_id, node, cause
    from interruptions
    where is_counted and failure_class = 'unattributed'
    union all
    select
        stop_id, case when outcome = 'PAUSED' then 'unexplained_rollback' else 'unexplained_failure' end,
        cluster, occurred_at, attempt_id, job_id, null, null
    from failures
    where stop_id not in (select stop_id from {{ ref('int_application_stops') }})
),

suspects as (
    select stop_id, cluster, occurred_at, node from gaps where node is not null
    union all
    select stop_id, gaps.cluster, occurred_at, held.node
    from gaps
    inner join {{ ref('int_held_nodes') }} as held using (attempt_id)
    where gaps.node is null
),

-- A node that dies stops logging, so its log need only reach to a little before the stop.
watched as (
    select
        stop_id,
        count(distinct suspects.node) as nodes,
        count(distinct case when logs.log = 'kernel' then suspects.node end) as with_kernel_log,
        count(distinct case when logs.log = 'bmc' then suspects.node end) as with_bmc_log
    from suspects
    left join {{ ref('int_log_coverage') }} as logs on logs.cluster = suspects.cluster and logs.node = suspects.node
        and (logs.log = 'bmc' or suspects.occurred_at >= logs.watched_from)
        and {{ seconds_between('logs.watched_to', 'suspects.occurred_at') }}
            <= case
                when logs.log = 'bmc' then {{ var('log_gap_hours') }} * 3600
                else {{ var('fault_before_end_minutes') }} * 60
            end
    group by stop_id
),

-- One span for all the files, since a quiet week between two exports is no gap.
list_spans as (
    select cluster, min(observed_from) as observed_from, max(observed_to) as observed_to
    from {{ ref('int_source_clusters') }}
    where kind = 'faults'
    group by cluster
),

listed as (
    select distinct stop_id
    from gaps
    inner join list_spans as sources on sources.cluster = gaps.cluster
        and gaps.occurred_at >= sources.observed_from and gaps.occurred_at < sources.observed_to
)

select
    gaps.stop_id, gaps.kind, gaps.cluster, gaps.occurred_at, gaps.attempt_id, gaps.job_id, gaps.node, gaps.cause,
    watched.stop_id is null as lacks_nodes,
    listed.stop_id is null as lacks_fault_list,
    coalesce(with_kernel_log < nodes, false) as lacks_kernel_log,
    coalesce(with_bmc_log < nodes, false) as lacks_bmc_log,
    gaps.attempt_id is not null and trained.attempt_id is null as lacks_training_log
from gaps
left join watched on watched.stop_id = gaps.stop_id
left join listed on listed.stop_id = gaps.stop_id
left join {{ ref('int_training_attempts') }} as trained on trained.attempt_id = gaps.attempt_id
