-- One row per fault. Planned work is never one.
-- Slow faults come from the ledger, so the models before it read int_recorded_faults.
with hangs as (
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
from {{ ref('int_slow_faults') }}
inner join {{ ref('dim_failure_classes') }} using (failure_class)
