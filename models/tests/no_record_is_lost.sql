-- Every fault is in an outage of each node that it hit, and every log entry in an interruption.
select 'faults' as lost
where (select count(*) from {{ ref('int_fault_nodes') }} where not planned)
    != (select coalesce(sum(faults), 0) from {{ ref('fct_node_outages') }})

union all

select 'log entries'
from {{ ref('int_deduped_interruptions') }} as entries
left join {{ ref('int_logged_stops') }} as logged on logged.entry_id = entries.entry_id
left join {{ ref('fct_interruptions') }} as interruptions on interruptions.interruption_id = logged.stop_id
where interruptions.interruption_id is null
