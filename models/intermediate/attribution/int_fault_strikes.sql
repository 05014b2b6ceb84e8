-- One row per fault, node, and moment at which the fault may have stopped a job there.
with episodes as (
    select episodes.*, faults.failure_class as fault_class, faults.drained_at
    from {{ ref('int_episode_faults') }} as episodes
    inner join {{ ref('int_faults') }} as faults on faults.fault_id = episodes.fault_id
),

domains as (
    select cluster, node, gpus, lower(domain) as domain from {{ ref('int_nodes') }} where domain is not null
),

-- A failed domain or switch tray, or a leak, also reaches the nodes that logged nothing.
failed_domains as (
    select fault_id, cluster, domain, fault_class, min(fault_killed_at) as killed_at
    from episodes
    inner join domains using (cluster, node)
    where fault_killed_at is not null and (
        component = 'domain' or (failure_class = 'nvswitch' and gpus = 0) or root_error = 'BMC leak'
    )
    group by fault_id, cluster, domain, fault_class
),

-- Some health checks drain a node for any Xid, even one of the job's own program.
application_reasons as (
    select reasons.description
    from (
        select distinct description, ' ' || {{ words_of('description') }} || ' ' as words
        from {{ ref('int_faults') }}
        where is_drain and lower(description) like '%xid%'
    ) as reasons
    inner join ({{ xid_catalogue() }}) as codes on codes.kind = 'xid' and words like '% ' || codes.code || ' %'
    group by reasons.description
    having bool_or(application and words like '% xid ' || code || ' %')
        and not bool_or(not application and kills_job != 'false')
)

select
    fault_id, hit.cluster, node, hit.component, hit.started_at, hit.is_drain,
    not (hit.is_drain and hit.failure_class = 'gpu' and application_reasons.description is not null) as is_job_killing,
    hit.failure_class,
    not faults.is_listed as is_logged, faults.drained_at,
    -- Slurm asks three times per timeout, so it can notice a dead node a third later still.
    greatest(
        {{ var('fault_after_end_minutes') }},
        case when faults.is_silence then {{ var('slurmd_timeout_minutes') }} * 4 / 3e0 end
    ) * 60 as lateness_s
from {{ ref('int_fault_nodes') }} as hit
inner join {{ ref('int_faults') }} as faults using (fault_id)
left join application_reasons on application_reasons.description = faults.description
where not hit.planned

union

-- Logs also show a fault's victims, and the moment at which a listed one struck.
select
    fault_id, cluster, node, case when is_victim then 'domain' else component end,
    coalesce(fault_killed_at, started_at), false, fault_killed_at is not null, fault_class, true, drained_at,
    {{ var('fault_after_end_minutes') }} * 60
from episodes

union

select
    fault_id, cluster, node, 'domain', killed_at, false, true, fault_class, true, null,
    {{ var('fault_after_end_minutes') }} * 60
from failed_domains
inner join domains using (cluster, domain)
