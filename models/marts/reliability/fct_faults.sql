-- One row per fault. Planned work is never one.
-- It adds slowdowns to int_recorded_faults, so models that count failures read that instead.
with stragglers as (
    select
        straggler_id,
        cluster,
        count(*) as suspects,
        min(node) as node,
        case when count(rack) = count(*) and min(rack) = max(rack) then min(rack) end as rack,
        min(started_at) as started_at,
        case when count(ended_at) = count(*) then max(last_slow_at) end as ended_at,
        min(layer) as layer,
        min(throttle_cause) as cause,
        min(slow_attempts) as slow_attempts,
        min(step_ratio) as step_ratio
    from {{ ref('fct_stragglers') }}
    left join (select cluster, node, rack from {{ ref('dim_nodes') }}) as nodes using (cluster, node)
    group by straggler_id, cluster
),

-- A slowdown is a straggler, or a slow attempt that no straggler explains.
episodes as (
    select
        straggler_id as fault_id,
        cluster,
        case when suspects = 1 then 'node' when rack is not null then 'rack' else 'nodes' end as component,
        lower(case when suspects = 1 then node else coalesce(rack, node || ' and ' || (suspects - 1) || ' more') end)
            as component_name,
        started_at,
        ended_at,
        layer,
        cause,
        'Straggler: ' || slow_attempts || ' attempts took ' || round((step_ratio - 1) * 100)::bigint
            || '% longer a step' as description
    from stragglers
    union all
    select
        {{ stable_id(["'slow'", 'attempt_id']) }},
        cluster,
        'job',
        job_id,
        started_at,
        ended_at,
        case when cause is null then 'job' else 'gpu' end,
        cause,
        case
            when is_slow
                then 'Steps took ' || round((median_s / baseline_s - 1) * 100)::bigint || '% longer than the baseline'
            else 'Some steps were slow while a GPU was throttled'
        end
    from {{ ref('mart_job_pace') }}
    -- A straggler that an operator has listed is a fault already.
    where straggler_id is null and (is_slow or cause is not null) and coalesce(cause, '') != 'straggler'
),

slow_faults as (
    select
        *,
        case
            when cause = 'thermal' then 'cooling'
            when cause in ('power_cap', 'power_brake') then 'power'
            when layer = 'collective' then 'nvlink'
            when layer in ('gpu', 'network') then layer
            else 'unattributed'
        end as failure_class
    from episodes
),

hangs as (
    select distinct fault_id from {{ ref('int_judged_interruptions') }} where manifestation = 'hang'
)

select
    faults.*,
    case when hangs.fault_id is not null then 'hang' when is_job_killing then 'stop' end as manifestation,
    null::string as layer
from {{ ref('int_recorded_faults') }} as faults
left join hangs on hangs.fault_id = faults.fault_id

union all

select
    fault_id,
    cluster,
    case when component = 'node' then component_name end as node,
    component,
    component_name,
    null as gpu,
    started_at,
    ended_at,
    false as end_is_unknown,
    failure_class,
    owner,
    null as source_level,
    null as source_class,
    description,
    null as source_id,
    null as source_line,
    false as is_listed,
    false as is_job_killing,
    null as root_error,
    null as pci_address,
    null as link,
    'slow' as manifestation,
    layer
from slow_faults
inner join {{ ref('dim_failure_classes') }} using (failure_class)
