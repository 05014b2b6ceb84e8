-- One row per attempt and node.
with members as (
    select *, count(*) over (partition by host_list_key, stated_cluster) as listed_nodes
    from (select distinct host_list_key, stated_cluster, node from {{ ref('stg_host_lists') }}) as named
)

select
    attempt_id,
    cluster,
    job_id,
    attempt,
    node,
    -- Accounting gives only the job's total, so each node takes an equal share.
    gpus / listed_nodes as gpus,
    started_at as held_from,
    counted_until as held_to
from {{ ref('int_attempts') }}
inner join members using (host_list_key, stated_cluster)
where started_at is not null
