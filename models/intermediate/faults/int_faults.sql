-- One row per fault or piece of planned work, whether a source lists it or only logs show it.
with episodes as (
    select * from {{ ref('int_episode_faults') }}
),

origins as (
    select *
    from episodes
    where episode_id = origin_id
    qualify row_number() over (
        partition by fault_id order by fault_killed_at is null, failure_class = 'unattributed', started_at, episode_id
    ) = 1
),

extents as (
    select fault_id, min(started_at) as started_at, max(ended_at) as ended_at
    from episodes
    where not is_listed and (not is_victim or component = 'domain')
    group by fault_id
),

-- A listed fault is taken as it is, unless it doesn't say what failed.
listed as (
    select
        faults.fault_id,
        faults.cluster,
        faults.component,
        faults.component_name,
        faults.gpu,
        case
            when faults.failure_class = 'unattributed' and faults.component = origins.component
                and {{ seconds_between('origins.ended_at', 'faults.started_at') }}
                    <= {{ var('fault_episode_minutes') }} * 60
                then least(faults.started_at, origins.fault_killed_at)
            else faults.started_at
        end as started_at,
        faults.ended_at,
        faults.end_is_unknown,
        faults.planned,
        faults.is_drain,
        coalesce(
            -- A stuck task or a failed epilog is what broken hardware looks like to the scheduler.
            case
                when faults.is_drain and faults.failure_class = 'software' and origins.fault_killed_at is not null
                    then nullif(origins.failure_class, 'unattributed')
            end,
            nullif(faults.failure_class, 'unattributed'),
            -- An alarm while the node is already down may be the repair's doing.
            case
                when origins.fault_killed_at is not null
                    or {{ seconds_between('faults.started_at', 'origins.started_at') }}
                        <= {{ var('fault_episode_minutes') }} * 60
                    then origins.failure_class
            end,
            case faults.component when 'filesystem' then 'storage' when 'switch' then 'network' else 'unattributed' end
        ) as failure_class,
        faults.source_level,
        faults.source_class,
        faults.description,
        faults.source_id,
        faults.source_line,
        true as is_listed,
        true as is_job_killing,
        origins.root_error,
        origins.pci_address,
        origins.link,
        -- Set down by Slurm itself, whichever reason was given later.
        not faults.is_drain
            and faults.source_id in (select source_id from {{ ref('int_slurm_coverage') }}) as is_silence,
        case when faults.is_drain then faults.started_at end as drained_at
    from {{ ref('int_classed_faults') }} as faults
    left join origins on origins.fault_id = faults.fault_id
)

select * from listed

union all

select
    fault_id,
    cluster,
    component,
    component_name,
    null,
    extents.started_at,
    extents.ended_at,
    false,
    false,
    false,
    failure_class,
    null,
    root_error,
    root_error || coalesce(': ' || message, ''),
    source_id,
    source_line,
    false,
    fault_killed_at is not null,
    root_error,
    case when component = 'node' then pci_address end,
    case when component = 'node' then link end,
    false,
    null
from origins
inner join extents using (fault_id)
