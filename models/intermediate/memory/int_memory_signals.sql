-- One row per GPU or host's memory, node, signal, source and day.
{{ config(meta={'published_as': 'fct_memory_signals'}) }}

with events as (
    select
        cluster, node, memory, gpu, gpu_uuid, signal, source, occurred_at::date as day, fault_id,
        sum(amount)::double as amount, 1 as days_covered, max(occurred_at) as last_at
    from {{ ref('int_memory_events') }} as events
    group by cluster, node, memory, gpu, gpu_uuid, signal, source, occurred_at::date, fault_id
    union all
    select cluster, node, memory, gpu, gpu_uuid, signal, 'telemetry', day, null, amount, days_covered, last_at
    from {{ ref('int_memory_counters') }} as counters
),

known as (
    select cluster, node, gpu_uuid, max(coalesce(gpu, pci_address)) as slot, max(serial) as serial
    from {{ ref('int_gpus') }}
    group by cluster, node, gpu_uuid
),

placed as (
    select events.*, coalesce(known.slot, nullif(events.gpu, gpu_uuid)) as slot, known.serial
    from events
    left join known using (cluster, node, gpu_uuid)
),

-- With no UUID, a part is its place and the number of swaps there so far.
counted as (
    select
        placed.*,
        (
            select count(*)
            from {{ ref('int_memory_swaps') }} as swaps
            where placed.gpu_uuid is null
                and swaps.cluster = placed.cluster and swaps.node = placed.node and swaps.memory = placed.memory
                and coalesce(swaps.slot = placed.slot, true) and swaps.swapped_at < placed.last_at
        ) as swaps
    from placed
),

named as (
    select
        *,
        coalesce(
            gpu_uuid,
            node || '/' || coalesce(slot, memory) || case when swaps > 0 then '#' || (swaps + 1) else '' end
        ) as part,
        case
            when gpu_uuid is not null then 'uuid' when slot is null then 'node'
            when slot like '%:%' then 'address' else 'index'
        end as named_by
    from counted
)

select
    cluster, node, memory, part, signal, source, day,
    max(named_by) as named_by,
    max(slot) as slot,
    max(serial) as serial,
    case when source = 'telemetry' then max(amount) else sum(amount) end as amount,
    max(days_covered)::bigint as days_covered,
    max(last_at) as last_at,
    min_by(fault_id, last_at::string || fault_id) as fault_id
from named
group by cluster, node, memory, part, signal, source, day
