-- One row per interruption whose cost is known: a node's outage, or what the ledger charges to it.
with outages as (
    select
        interruptions.interruption_id,
        nodes.gpus * {{ seconds_between('outages.started_at', 'outages.counted_until') }} / 3600 as gpu_hours_lost
    from {{ ref('int_judged_interruptions') }} as interruptions
    inner join {{ ref('int_node_outages') }} as outages on outages.outage_id = interruptions.interruption_id
    inner join {{ ref('int_nodes') }} as nodes on nodes.cluster = outages.cluster and nodes.node = outages.node
    where not outages.end_is_unknown
),

charges as (
    select interruption_id, gpu_hours from {{ ref('int_attempt_ledger') }}
    union all
    -- One that ended an attempt just after a save, with no restart yet, has cost nothing so far.
    select interruption_id, 0 * gpus from {{ ref('int_ledger_attempts') }}
),

losses as (
    select * from outages
    union all
    select interruption_id, sum(gpu_hours) from charges where interruption_id is not null group by interruption_id
)

select interruption_id, gpu_hours_lost::double as gpu_hours_lost, gpu_hours_lost * {{ price_per_gpu_hour() }} as cost
from losses
