-- One row per fault, or piece of planned work, and node that it takes down.
with listed_faults as (
    select * from {{ ref('int_faults') }} where is_listed
),

listed as (
    {{ on_each_node('listed_faults') }}
)

select fault_id, cluster, node, component, started_at, ended_at, end_is_unknown, planned, is_drain, failure_class
from listed

union all

-- From the first error that kills, as a node works on through warnings. Victims stay in service,
-- unless theirs are the only errors to show that the domain failed.
select
    faults.fault_id,
    faults.cluster,
    episodes.node,
    faults.component,
    min(least(episodes.ended_at, coalesce(episodes.killed_at, episodes.fault_killed_at))),
    max(episodes.ended_at),
    false,
    false,
    false,
    faults.failure_class
from {{ ref('int_episode_faults') }} as episodes
inner join {{ ref('int_faults') }} as faults on faults.fault_id = episodes.fault_id
where not faults.is_listed and faults.is_job_killing
    and (not episodes.is_victim or episodes.episode_id = episodes.origin_id)
group by faults.fault_id, faults.cluster, episodes.node, faults.component, faults.failure_class
