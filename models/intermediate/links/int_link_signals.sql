-- One row per NVLink, signal and day of its cluster's last window, with the limit that its peers set.
{{ config(materialized='ephemeral') }}
{% set recoveries = [
    'recovery_errors', 'dl_recovery_errors', 'recoveries', 'recoveries_successful', 'recoveries_failed'
] %}
{# Remote errors, discards and overruns are left out: they tell of the far end, or of congestion. #}
{% set errors = [
    'crc_flit_errors', 'crc_data_errors', 'dl_crc_errors', 'replay_errors', 'dl_replay_errors', 'ecc_errors',
    'malformed_packets', 'rx_errors', 'integrity_errors', 'symbol_errors', 'effective_errors',
] %}

with readings as (
    select
        *,
        case
            when metric in ('nvlink_{{ recoveries | join("', 'nvlink_") }}') then 'recoveries'
            when metric in ('nvlink_{{ errors | join("', 'nvlink_") }}') then 'errors'
            when metric in ('nvlink_effective_ber', 'nvlink_symbol_ber', 'nvlink_raw_ber') then 'ber'
        end as signal
    from {{ ref('int_telemetry_daily') }}
    where family = 'nvlink' and samples > 0
),

newest as (
    select cluster, max(day) as as_of from readings where signal is not null group by cluster
),

recent as (
    select *
    from readings
    inner join newest using (cluster)
    where signal is not null and day > {{ add_days('as_of', -var('link_window_days')) }}
    -- A GPU that was swapped out takes its record with it.
    qualify gpu_uuid is null or gpu_uuid = max_by(gpu_uuid, last_at) over (partition by cluster, node, gpu)
),

signals as (
    select
        cluster, node, gpu, gpu_uuid, link, day, as_of, metric, signal, increase,
        -- What a counter gained over a gap is spread over the gap's days.
        case when signal = 'ber' then max_value else increase / greatest(1, round(longest_gap_s / 86400)) end as value,
        case
            when signal = 'recoveries' then {{ var('link_min_recoveries') }}::double
            when signal = 'errors' then {{ var('link_min_errors') }}::double
            when metric = 'nvlink_raw_ber' then 1e-5
            else {{ var('link_max_ber') }}::double
        end as lowest_limit
    from recent

    union all

    -- All that a single sweep can show.
    select
        cluster, node, gpu, gpu_uuid, link, day, as_of, metric, 'total', null, last_value,
        10 * {{ var('link_min_recoveries') }}::double
    from recent
    where signal = 'recoveries'
),

placed as (
    select
        signals.*,
        coalesce(nodes.platform, '') as platform,
        (gpu is null)::string || (link is null)::string as port_kind
    from signals
    left join {{ ref('int_nodes') }} as nodes using (cluster, node)
),

-- No higher quantile is safe, as one cable cartridge holds a quarter of a rack's links.
peers as (
    select
        cluster, platform, port_kind, metric, signal, day,
        count(*) - 1 as peers,
        greatest(median(value), case when signal = 'ber' then max(lowest_limit) / 1000 else 1 end) as middle,
        percentile_cont(0.7) within group (order by value) as upper
    from placed
    where value is not null
    group by cluster, platform, port_kind, metric, signal, day
)

select
    placed.*,
    peers,
    upper as peer_level,
    case
        when value is null then null
        -- DCGM's own limit, which holds however bad the peers are.
        when metric = 'nvlink_effective_ber' then lowest_limit
        -- Of a log-normal, this is 5.2 standard deviations above the median.
        when peers >= {{ var('link_min_peers') }}
            then greatest(lowest_limit, upper * least(greatest(power(upper / middle, 9), 10), 1000))
    end as value_limit
from placed
left join peers using (cluster, platform, port_kind, metric, signal, day)
