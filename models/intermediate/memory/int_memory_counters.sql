-- One row per GPU or host, signal and day with a reading in telemetry.
{{ config(materialized='ephemeral') }}
{% set levels = {
    'row_remap_failed': 'remap_failed', 'sram_threshold_exceeded': 'sram_threshold',
    'retired_pages_correctable': 'retired_pages', 'retired_pages_uncorrectable': 'retired_pages',
    'row_remap_pending': 'remap_pending', 'retired_pages_pending': 'remap_pending',
    'channel_repair_pending': 'remap_pending', 'remap_banks_none': 'no_spare_rows',
    'memory_unrepairable': 'unrepairable',
} %}

with gpus as (
    select *, longest_gap_s / 86400 as gap_days
    from {{ ref('int_telemetry_daily') }}
    where family in ('ecc', 'remap') and samples > 0 and link is null
),

-- EDAC has a series per memory controller, which only its labels tell apart, so it comes with no increase.
hosts as (
    select
        *,
        coalesce(lag(last_value) over series, min_value) as earlier_value,
        {{ days_between('lag(day) over series', 'day') }} as gap_days
    from {{ ref('int_telemetry_daily') }}
    where metric in ('node_edac_correctable_errors_total', 'node_edac_uncorrectable_errors_total') and samples > 0
    window series as (partition by cluster, node, metric, labels order by day)
),

-- The metrics of one tally add up. Two tallies count the same errors.
readings as (
    select
        cluster, node, 'gpu' as memory, gpu, gpu_uuid, day, last_at, gap_days,
        case when family = 'remap' then 'remapped' else regexp_extract(metric, '_([a-z]+)_', 1) end as signal,
        case when family = 'ecc' then (metric like 'ecc%')::string || (metric like '%volatile')::string end as tally,
        -- A lifetime counter drops when it is cleared or the board is swapped, and neither is an error.
        case when resets = 0 or metric like '%volatile' then increase end as amount
    from gpus
    where kind = 'counter' and metric like '%correctable%'
    union all
    select
        cluster, node, 'gpu', gpu, gpu_uuid, day, last_at, null,
        case metric {% for metric, signal in levels.items() %}when '{{ metric }}' then '{{ signal }}' {% endfor %}end,
        null, last_value
    from gpus
    where metric in ('{{ levels | join("', '") }}')
    union all
    select
        cluster, node, 'host', null, null, day, last_at, gap_days, regexp_extract(metric, 'edac_([a-z]+)_', 1), null,
        case
            when gap_days is null and samples = 1 then null
            when last_value < earlier_value then last_value
            else last_value - earlier_value
        end
    from hosts
),

tallies as (
    select
        cluster, node, memory, gpu, gpu_uuid, signal, day,
        sum(amount) as amount, max(last_at) as last_at, max(gap_days) as gap_days
    from readings
    where amount is not null
    group by cluster, node, memory, gpu, gpu_uuid, signal, day, tally
)

select *
from (
    select
        cluster, node, memory, gpu, gpu_uuid, signal, day,
        max(amount) as amount,
        greatest(coalesce(round(max(gap_days)), 1), 1)::bigint as days_covered,
        max(last_at) as last_at
    from tallies
    group by cluster, node, memory, gpu, gpu_uuid, signal, day
) as days
-- Of the days with nothing, the newest is enough to tell "none" from "not collected".
qualify amount > 0 or day = max(day) over (partition by cluster, node, memory, gpu, gpu_uuid, signal)
