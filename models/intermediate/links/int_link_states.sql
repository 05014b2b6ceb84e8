-- One row per NVLink with a recent reading or Xid, and its state.
{{ config(materialized='ephemeral') }}
{% set lasting = var('link_persistent_days') %}

with signals as (
    select
        *,
        -- The margin keeps a reading of exactly the limit from falling either way by rounding.
        value / value_limit * case when signal = 'ber' then 1 - 1e-9 else 1 + 1e-9 end as excess
    from {{ ref('int_link_signals') }}
),

counter_days as (
    select
        cluster, node, gpu, link, day,
        max(gpu_uuid) as gpu_uuid,
        max(as_of) as as_of,
        bool_or(signal != 'total' and value is not null) as is_read,
        bool_or(signal != 'total' and excess is not null) as is_judged,
        max(case when signal in ('recoveries', 'errors') then excess end) >= 1 as has_high_count,
        max(case when signal = 'ber' then excess end) >= 1 as has_high_ber,
        -- A BER averages since the last reset, so it stays high long after a burst.
        max(case when metric in ('nvlink_effective_errors', 'nvlink_symbol_errors') then value end)
            < {{ var('link_min_errors') }} as is_calm,
        max(case when signal = 'total' then excess end) >= 1 as has_high_total,
        bool_or(signal = 'recoveries' and value >= lowest_limit and peer_level >= lowest_limit) as is_drowned,
        -- Counters of one kind overlap, so only the highest is used.
        max(case when signal = 'recoveries' then increase end) as recoveries,
        max(case when signal = 'errors' then increase end) as errors,
        max(case when signal = 'total' then value end) as recoveries_total,
        max(case when signal = 'ber' and metric != 'nvlink_raw_ber' then value end) as ber,
        max(case when signal != 'total' then excess end) as excess,
        max(peers) as peers
    from signals
    group by cluster, node, gpu, link, day
),

logs as (
    select
        cluster, node, max(watched_to) as watched_to,
        max(max(watched_to)) over (partition by cluster)::date as logged_to
    from {{ ref('int_log_coverage') }}
    group by cluster, node
),

gpu_names as (
    select cluster, node, gpu_uuid, max(gpu) as gpu from counter_days group by cluster, node, gpu_uuid
),

installed as (
    select cluster, node, gpu_uuid, gpu, true as is_installed from {{ ref('int_gpus') }} where valid_to is null
),

xid_days as (
    select
        cluster, node, coalesce(gpu_names.gpu, installed.gpu, pci_address) as gpu, link::string as link,
        occurred_at::date as day,
        max(gpu_uuid) as gpu_uuid, max(logged_to) as as_of, sum(repeats) as xids, max(watched_to)::date as watched_to
    from {{ ref('int_placed_gpu_errors') }} as errors
    inner join logs using (cluster, node)
    left join gpu_names using (cluster, node, gpu_uuid)
    left join installed using (cluster, node, gpu_uuid)
    where kind = 'xid' and link >= 0 and not (is_injected or is_victim or is_application)
        and (gpu_uuid is null or is_installed)
        and occurred_at::date > {{ add_days('logged_to', -var('link_window_days')) }}
    group by 1, 2, 3, 4, 5
),

days as (
    select
        cluster, node, gpu, link, day, gpu_uuid, as_of, is_read, is_judged,
        coalesce(has_high_count or has_high_ber and not coalesce(is_calm, false), false) as is_bad,
        is_drowned, has_high_total, recoveries, errors, recoveries_total, ber, excess, peers, null as xids,
        null as watched_to
    from counter_days
    union all
    select
        cluster, node, gpu, link, day, gpu_uuid, as_of, null, false, true, null, null, null, null, null, null, null,
        null, xids, watched_to
    from xid_days
),

links as (
    select
        cluster, node, gpu, link,
        max(gpu_uuid) as gpu_uuid,
        max(as_of) as as_of,
        count(is_read) > 0 as has_counters,
        count(case when is_read then 1 end) as days_read,
        count(case when is_judged then 1 end) as days_judged,
        count(distinct case when is_bad then day end) as bad_days,
        min(case when is_bad then day end) as first_bad_day,
        max(last_bad_day) as last_bad_day,
        -- Counters that can be judged say whether it has calmed down. Else only its log can.
        case
            when bool_or(is_judged) then count(case when is_judged and day > last_bad_day then 1 end)
            else coalesce({{ days_between('max(last_bad_day)', 'max(watched_to)') }}, 0)
        end as quiet_days,
        max(case when is_judged then day end) > {{ add_days('max(case when is_judged then as_of end)', -lasting) }}
            as is_current,
        count(case when is_drowned then 1 end) >= {{ lasting }} as is_drowned,
        bool_or(has_high_total) as has_high_total,
        sum(recoveries) as recoveries,
        sum(errors) as errors,
        max(recoveries_total) as recoveries_total,
        max(ber) as worst_ber,
        sum(xids)::bigint as xids,
        max(excess) as times_limit,
        max(peers) as peers
    from (
        select *, max(case when is_bad then day end) over (partition by cluster, node, gpu, link) as last_bad_day
        from days
    ) as dated
    group by cluster, node, gpu, link
)

select
    *,
    case
        when bad_days >= {{ lasting }} and quiet_days < {{ lasting }} then 'degraded'
        when bad_days > 0 and quiet_days = 0 then 'suspect'
        when bad_days > 0 then 'transient'
        when days_judged < {{ lasting }} and has_high_total then 'suspect'
        when days_judged >= {{ lasting }} and is_current and not is_drowned then 'healthy'
        else 'unknown'
    end as state,
    case
        when days_read < {{ lasting }} then 'too few days'
        when days_judged < {{ lasting }} then 'too few peers'
        -- A link that keeps recovering is not healthy just because its peers do too.
        when is_drowned then 'noisy peers'
        else 'no recent reading'
    end as shortfall
from links
