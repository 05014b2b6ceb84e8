-- One row per fault or piece of planned work that a source lists, with the component that it is on.
with places as (
    select distinct cluster, attribute as component, lower(value) as component_name
    from {{ ref('int_stated_attributes') }}
    where attribute in ('switch', 'domain', 'rack', 'pod', 'building')
),

nodes as (
    select distinct cluster, node from {{ ref('int_stated_attributes') }}
),

faults as (
    select
        faults.*,
        {{ stable_id(['faults.source_id', 'source_line', 'component_name', 'gpu', 'description'], 'started_at') }}
            as row_key,
        nodes.node is not null as is_known_node
    from {{ ref('int_deduped_faults') }} as faults
    left join nodes on faults.component = 'node'
        and nodes.cluster = faults.cluster and nodes.node = faults.component_name
),

-- The column `node` may hold the name of a rack or the like. A place with no cluster takes the one
-- that has it.
placed as (
    select faults.row_key, min(places.cluster) as cluster, min(places.component) as component
    from faults
    inner join places on places.component_name = faults.component_name
        and faults.component in ('node', places.component)
        and coalesce(faults.cluster, 'default') in ('default', places.cluster)
    where not faults.is_known_node
    group by faults.row_key
    having count(distinct places.cluster) = 1
),

-- A file system is in no inventory, so it can take a cluster only where there is just one.
sole as (
    select min(cluster) as cluster from {{ ref('int_attempts') }} having count(distinct cluster) = 1
),

tabled as (
    select
        faults.row_key,
        coalesce(placed.cluster, faults.cluster, sole.cluster, 'default') as cluster,
        coalesce(placed.component, faults.component) as component,
        faults.component_name,
        faults.gpu,
        faults.started_at,
        faults.ended_at,
        faults.end_is_unknown,
        faults.planned,
        coalesce(faults.planned, classes.planned) as is_planned,
        faults.source_level,
        faults.source_class,
        faults.description,
        faults.source_id,
        faults.source_line
    from faults
    left join placed on placed.row_key = faults.row_key
    left join sole on faults.component in ('filesystem', 'switch')
    inner join {{ ref('int_cause_classes') }} as classes
        on classes.source_class = coalesce(faults.source_class, '')
        and classes.cause = coalesce(faults.description, '')
),

slurm as (
    select * from {{ ref('int_slurm_faults') }}
),

tabled_nodes as (
    select row_key, cluster, component_name as node, true as is_own, started_at, ended_at, end_is_unknown
    from tabled
    where component = 'node' and not is_planned
    union all
    select row_key, tabled.cluster, members.node, false, started_at, ended_at, end_is_unknown
    from tabled
    inner join {{ ref('int_stated_attributes') }} as members on members.cluster = tabled.cluster
        and members.attribute = tabled.component and lower(members.value) = tabled.component_name
    where component != 'node' and not is_planned
),

-- A drain that overlaps a fault in a table is that fault. One on a rack or the like can't be the
-- cause of a drain that came before it.
overlapping as (
    select
        slurm.*, tabled_nodes.row_key, tabled_nodes.is_own,
        tabled_nodes.started_at as tabled_from, tabled_nodes.ended_at as tabled_to
    from slurm
    inner join tabled_nodes using (cluster, node)
    where not slurm.planned
        and not (end_is_unknown
            and {{ seconds_between('tabled_nodes.started_at', 'slurm.started_at') }}
                > {{ var('fault_episode_minutes') }} * 60)
        and coalesce(slurm.started_at <= tabled_nodes.ended_at, true)
        and coalesce(tabled_nodes.started_at <= case when is_own then slurm.ended_at else slurm.started_at end, true)
    -- A ticket that nobody closed must not swallow all of the node's later faults.
    qualify tabled_to is not null or row_number() over (partition by row_key, node order by slurm.started_at) = 1
),

-- Tickets are closed late too. One is over once Slurm has had its node back and given it a job.
reused as (
    select overlapping.row_key, min(held.held_from) as reused_at
    from overlapping
    inner join {{ ref('int_held_nodes') }} as held
        on held.cluster = overlapping.cluster and held.node = overlapping.node
        and held.held_from >= overlapping.ended_at and coalesce(held.held_from < overlapping.tabled_to, true)
    where overlapping.is_own
    group by overlapping.row_key
),

before_reuse as (
    select overlapping.*, reused.reused_at
    from overlapping
    left join reused on reused.row_key = overlapping.row_key
    where coalesce(overlapping.started_at < reused.reused_at, true)
),

returned as (
    select row_key, max(least(ended_at, reused_at)) as returned_at
    from before_reuse
    where reused_at is not null
    group by row_key
),

same as (
    select *
    from before_reuse
    qualify row_number() over (partition by cluster, node, started_at order by is_own desc, tabled_from, row_key) = 1
),

-- Slurm knows the end that the table leaves unknown.
slurm_ends as (
    select row_key, max(same.ended_at) as slurm_ended_at
    from same
    inner join tabled using (row_key)
    where is_own and end_is_unknown
    group by row_key
),

-- Tickets are opened late, and a fault must begin by the end of the job that it stopped.
earlier as (
    select row_key, min(started_at) as started_at, min_by(is_drain, started_at) as is_drain
    from same
    where started_at <= tabled_from and not is_from_snapshots
    group by row_key
)

select
    cluster, component, component_name, gpu,
    coalesce(earlier.started_at, tabled.started_at) as started_at,
    coalesce(returned_at, ended_at, slurm_ended_at) as ended_at,
    end_is_unknown and slurm_ends.row_key is null as end_is_unknown,
    planned,
    coalesce(earlier.is_drain, false) as is_drain,
    source_level, source_class, description, source_id, source_line
from tabled
left join slurm_ends using (row_key)
left join earlier using (row_key)
left join returned using (row_key)

union all

-- What a table lists already still keeps the node down. Like planned work, it adds to the outage
-- but is no fault of its own. The table's end is better than none, unless Slurm saw it down after.
select
    slurm.cluster, 'node', slurm.node, null,
    slurm.started_at,
    case
        when (slurm.ended_at is null or slurm.end_is_estimated) and same.is_own and slurm.last_seen_at <= same.tabled_to
            then least(slurm.ended_at, same.tabled_to)
        else slurm.ended_at
    end,
    false,
    slurm.planned or same.row_key is not null,
    slurm.is_drain,
    null, null, slurm.description, slurm.source_id, slurm.source_line
from slurm
left join same on not slurm.planned
    and same.cluster = slurm.cluster and same.node = slurm.node and same.started_at = slurm.started_at
