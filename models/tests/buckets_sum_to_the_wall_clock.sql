-- Each attempt's buckets, none of them negative, sum to its time and the wait before it. A job that
-- only shares its name with one that was not interrupted has waited since it was submitted.
{{ config(meta={
    'partitioned_by': 'run_id',
    'partition_inputs': {
        'int_ledger_attempts': 'run_id',
        'int_attempt_goodput': 'run_id',
        'fct_outside_goodput': 'run_id',
    },
}) }}

with attempts as (
    select
        attempt_id,
        to_us - least(from_us, greatest(
            coalesce(max(to_us) over (
                partition by run_id order by place_in_run rows between unbounded preceding and 1 preceding
            ), from_us),
            case when lag(chain_id) over in_run != chain_id and lag(interruption_id) over in_run is null
                and lag(job_id) over in_run != job_id then coalesce(submitted_us, from_us) end
        )) as wall_us
    from {{ ref('int_ledger_attempts') }}
    window in_run as (partition by run_id order by place_in_run)
),

ledger as (
    select attempt_id, sum(hours) as hours, min(hours) as least_hours
    from (
        select attempt_id, hours from {{ ref('int_attempt_goodput') }}
        union all
        select attempt_id, hours from {{ ref('fct_outside_goodput') }}
    ) as inside_and_outside
    group by attempt_id
)

select attempt_id, wall_us, hours
from attempts
full join ledger using (attempt_id)
where abs(coalesce(hours, 0) * 3600 - coalesce(wall_us, 0) / 1e6) > 1e-3 or least_hours < 0
