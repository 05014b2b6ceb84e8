-- One row per cluster and finding about its data.
select *, true as affects_figures from {{ ref('int_exposure_notes') }}

union all

select * from {{ ref('int_log_findings') }}

union all

select *, true from {{ ref('int_interruption_notes') }}

union all

select * from {{ ref('int_job_findings') }}

union all

select *, true from {{ ref('int_fault_findings') }}

union all

select * from {{ ref('int_gpu_count_notes') }}

union all

select * from {{ ref('int_telemetry_findings') }}

union all

select null, 'dead_feed:' || feed, 1,
    'The source ' || feed || ' failed its last refresh, so recent interruptions may be missing. ' || problem,
    true
from {{ ref('stg_raw_feed_problems') }}

union all

select null, 'rejected_rows', sum(rejected_rows)::bigint,
    sum(rejected_rows) || ' row(s) in ' || count(*)
        || ' file(s) were rejected and are in no figure. See rejects/ in the workspace.',
    true
from {{ ref('stg_raw_sources') }}
where rejected_rows > 0 and not is_superseded
having count(*) > 0

union all

select * from {{ ref('int_slurm_node_notes') }}
