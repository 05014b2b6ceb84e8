-- One row per attempt and node.
{{ kept_by('attempt_id', int_attempts='attempt_id', stg_host_lists=through('int_attempts', 'host_list_key')) }}

select
    attempt_id,
    attempts.cluster,
    job_id,
    attempt,
    node,
    -- Accounting gives only the job's total, so each node takes an equal share.
    gpus / listed_nodes as gpus,
    started_at as held_from,
    counted_until as held_to
from {{ ref('int_attempts') }} as attempts
inner join {{ ref('stg_host_lists') }} using (host_list_key, stated_cluster)
where started_at is not null
