-- One row per fault that a source lists or a log shows. Planned work is never one.
select
    fault_id,
    cluster,
    case when component = 'node' then component_name end as node,
    component,
    component_name,
    gpu,
    started_at,
    ended_at,
    end_is_unknown,
    failure_class,
    owner,
    source_level,
    source_class,
    description,
    source_id,
    source_line,
    is_listed,
    is_job_killing,
    root_error,
    pci_address,
    link
from {{ ref('int_faults') }}
inner join {{ ref('int_failure_classes') }} using (failure_class)
where not planned
