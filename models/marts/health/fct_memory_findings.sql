-- One row per part, signature and run of days on which it shows, with what followed.
{% set horizon = var('memory_horizon_days') %}

with signals as (
    select * from {{ ref('fct_memory_signals') }}
),

swaps as (
    select * from {{ ref('int_memory_swaps') }}
),

stepped as (
    select *, day_number - lag(day_number) over (partition by cluster, part, signature order by day) as quiet_days
    from {{ ref('int_memory_signatures') }} as signatures
),

numbered as (
    select
        *,
        sum(case when quiet_days <= {{ horizon }} then 0 else 1 end)
            over (partition by cluster, part, signature order by day) as run
    from stepped
),

runs as (
    select
        cluster, memory, part, signature, signal,
        case
            when signature in ('remap_failed', 'sram_threshold', 'retired_pages') then 'return'
            when signature = 'remap_pending' then 'reset'
            else 'warning'
        end as kind,
        min_by(node, day) as first_node,
        min_by(slot, day) as first_slot,
        max(named_by) as named_by,
        min(last_at) as first_at,
        -- A day's total is known when the day ends.
        {{ add_days('min(day)', 1) }}::timestamp as raised_at,
        {{ add_days('min(day)', 1 + horizon) }}::timestamp as due_at,
        max(last_at) as last_at,
        count(*) as days,
        max_by(amount, day) as last_amount,
        run = max(run) over (partition by cluster, part, signature) as is_latest
    from numbered
    group by cluster, memory, part, signature, signal, run
),

-- Where the two are not named alike, a fault on the node may be this part's, and is taken to be.
followed as (
    select
        runs.cluster, runs.part, runs.signature, runs.raised_at,
        min(faults.last_at) as failed_at,
        min_by(faults.fault_id, faults.last_at::string || faults.fault_id) as fault_id,
        min(swaps.swapped_at) as swapped_at
    from runs
    left join signals as faults
        on faults.cluster = runs.cluster and faults.node = runs.first_node and faults.memory = runs.memory
        and faults.source = 'fault' and (faults.part = runs.part or faults.named_by != runs.named_by)
        and faults.last_at >= runs.raised_at and faults.last_at < runs.due_at
    left join swaps
        on swaps.cluster = runs.cluster and swaps.node = runs.first_node and swaps.memory = runs.memory
        and coalesce(swaps.slot = runs.first_slot, true)
        and swaps.swapped_at > runs.first_at and swaps.swapped_at < runs.due_at
    group by runs.cluster, runs.part, runs.signature, runs.raised_at
),

places as (
    select *, max(serial) over of_part as known_serial, max(valid_to) over of_part as left_at
    from (
        select cluster, part, node, slot, serial, last_at, null::timestamp as valid_to from signals
        union all
        select cluster, gpu_uuid, node, coalesce(gpu, pci_address), serial, last_seen_at, valid_to
        from {{ ref('dim_gpus') }}
    ) as seen
    where part in (select part from runs)
    window of_part as (partition by cluster, part)
    qualify row_number() over (partition by cluster, part order by last_at desc, node, slot nulls last) = 1
),

last_readings as (
    select cluster, part, signal, max(last_at) as read_at
    from signals
    where part in (select part from runs)
    group by cluster, part, signal
),

newest as (
    select cluster, node, max(last_at) as of_node, max(max(last_at)) over (partition by cluster) as of_cluster
    from signals
    group by cluster, node
),

judged as (
    select
        runs.*, places.node, places.slot, places.known_serial as serial,
        followed.failed_at, followed.fault_id, followed.swapped_at,
        coalesce(clusters.has_fault_records and clusters.observed_from <= raised_at, false) as is_watched,
        clusters.observed_to,
        greatest(newest.of_cluster, clusters.observed_to::timestamp) as now_at,
        last_readings.read_at > runs.last_at and signal = signature as is_cleared,
        -- Its node has long reported without it, it was swapped, or another GPU was seen in its place.
        {{ seconds_between('places.last_at', 'newest.of_node') }} > {{ horizon }} * 86400 or exists (
            select 1
            from swaps
            where swaps.cluster = places.cluster and swaps.node = places.node and swaps.memory = runs.memory
                and coalesce(swaps.slot = places.slot, true) and swaps.swapped_at > places.last_at
        ) or coalesce(places.left_at > places.last_at, false) as is_gone
    from runs
    inner join followed using (cluster, part, signature, raised_at)
    inner join places using (cluster, part)
    inner join last_readings using (cluster, part, signal)
    inner join newest using (cluster, node)
    left join {{ ref('dim_clusters') }} as clusters using (cluster)
)

select
    cluster, node, memory, part, slot, serial, signature, kind, raised_at, due_at, last_at, days, last_amount,
    is_latest and not is_gone and not is_cleared
        and (kind = 'return' or {{ seconds_between('last_at', 'now_at') }} <= {{ horizon }} * 86400) as is_current,
    case
        when kind != 'warning' then null
        when failed_at <= coalesce(swapped_at, due_at) then 'failed'
        when swapped_at is not null then 'swapped'
        when due_at > now_at then 'open'
        when is_watched and due_at <= observed_to then 'survived'
        else 'unwatched'
    end as outcome,
    is_watched and due_at <= observed_to as is_settled,
    case when kind = 'warning' and failed_at <= coalesce(swapped_at, due_at) then failed_at end as failed_at,
    case when kind = 'warning' and failed_at <= coalesce(swapped_at, due_at) then fault_id end as fault_id
from judged
