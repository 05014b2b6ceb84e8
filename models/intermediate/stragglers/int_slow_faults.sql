-- One row per fail-slow episode: a straggler, or a slow attempt that no straggler explains.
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

episodes as (
    select
        straggler_id as fault_id,
        cluster,
        case when suspects = 1 then 'node' when rack is not null then 'rack' else 'nodes' end as component,
        lower(case when suspects = 1 then node else coalesce(rack, node || ' and ' || (suspects - 1) || ' more') end) as component_name,
        started_at,
        ended_at,
        layer,
        cause,
        'Straggler: ' || slow_attempts || ' attempts took ' || round((step_ratio - 1) * 100)::bigint || '% longer a step' as description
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
            when is_slow then 'Steps took ' || round((median_s / baseline_s - 1) * 100)::bigint || '% longer than the baseline'
            else 'Some steps were slow while a GPU was throttled'
        end
    from {{ ref('mart_job_pace') }}
    -- A straggler that an operator has listed is a fault already.
    where straggler_id is null and (is_slow or cause is not null) and coalesce(cause, '') != 'straggler'
)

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
