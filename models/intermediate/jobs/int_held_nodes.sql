-- One row per attempt and node, like fct_attempt_nodes but as a join. Where only some attempts or
-- some nodes are wanted, that is far less to scan.
{{ config(materialized='ephemeral') }}

select
    attempt_id, attempts.cluster, node, started_at as held_from, counted_until as held_to,
    gpus as job_gpus, outcome as job_outcome, gpus > standby_gpus and elapsed_s > 0 as has_worked
from {{ ref('int_attempts') }} as attempts
inner join {{ ref('int_host_lists') }} using (host_list_key, stated_cluster)
where started_at is not null
