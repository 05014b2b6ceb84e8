-- One row per attempt with timed steps, and component of which it ran one version throughout.
with attempts as (
    select attempt_id, cluster, platform, software, started_at, ended_at from {{ ref('fct_attempt_throughput') }}
),

held as (
    select
        attempts.attempt_id, attempts.cluster, attempts.platform, attempts.software, nodes.node, attempts.started_at,
        attempts.ended_at, count(*) over (partition by attempts.attempt_id) as node_count
    from attempts
    inner join {{ ref('fct_attempt_nodes') }} as nodes on nodes.attempt_id = attempts.attempt_id
)

select attempt_id, cluster, platform, 'software' as component, software as version
from attempts
where software is not null
union all
-- A job runs at its slowest node's pace, so one that spans two versions is left out.
select attempt_id, held.cluster, platform, component, min(version)
from held
inner join {{ ref('fct_firmware_history') }} as history on history.cluster = held.cluster and history.node = held.node
where history.valid_from <= held.started_at and coalesce(history.valid_to >= held.ended_at, true)
    and (component != 'software' or software is null)
group by attempt_id, held.cluster, platform, component, node_count
having count(*) = node_count and min(version) = max(version)
