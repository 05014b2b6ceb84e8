-- One row per cluster and finding about its telemetry.
{% set wanted = {
    'ecc': (
        'ECC errors', 'DCGM_FI_DEV_ECC_SBE_VOL_TOTAL, DCGM_FI_DEV_ECC_DBE_VOL_TOTAL and DCGM_FI_DEV_ECC_DBE_AGG_TOTAL'
    ),
    'nvlink': (
        'NVLink errors',
        'DCGM_FI_DEV_NVLINK_REPLAY_ERROR_COUNT_TOTAL and DCGM_FI_DEV_NVLINK_RECOVERY_ERROR_COUNT_TOTAL, or from '
        'Blackwell on DCGM_FI_DEV_NVLINK_COUNT_LINK_RECOVERY_EVENTS and DCGM_FI_DEV_NVLINK_COUNT_EFFECTIVE_BER,'
    ),
    'throttle': (
        'throttling', 'DCGM_FI_DEV_CLOCKS_EVENT_REASONS, DCGM_FI_DEV_POWER_VIOLATION and DCGM_FI_DEV_THERMAL_VIOLATION'
    ),
    'remap': (
        'row remapping',
        'DCGM_FI_DEV_UNCORRECTABLE_REMAPPED_ROWS, DCGM_FI_DEV_ROW_REMAP_PENDING and DCGM_FI_DEV_ROW_REMAP_FAILURE'
    ),
} %}

with read_days as (
    select * from {{ ref('int_telemetry_daily') }} where samples > 0
),

scraped_minutes as (
    select distinct series.cluster, minutes.minute
    from {{ ref('int_rolled_minutes') }} as minutes
    {{ join_anchored_series('minutes') }}
),

pauses as (
    select
        cluster,
        minute,
        {{ seconds_between('lag(minute) over (partition by cluster order by minute)', 'minute') }} / 60 as minutes
    from scraped_minutes
),

-- A feed that reports hourly has no gap between its reports.
gaps as (
    select pauses.*
    from pauses
    inner join (select cluster, median(minutes) as usual_minutes from pauses group by cluster) as paces using (cluster)
    where minutes > {{ var('telemetry_gap_minutes') }} and minutes > 3 * usual_minutes
),

longest_gaps as (
    select *, count(*) over (partition by cluster) as gaps
    from gaps
    qualify row_number() over (partition by cluster order by minutes desc, minute) = 1
),

gpu_nodes as (
    select
        cluster,
        node
        {%- for family in wanted %},
        bool_or(coalesce(family = '{{ family }}', false)) as has_{{ family }}
        {%- endfor %}
    from read_days
    where gpu is not null or family not in ('infiniband', 'traffic')
    group by cluster, node
)

select
    cluster,
    'telemetry_gaps' as note,
    gaps as occurrences,
    'Telemetry has ' || gaps || ' gap(s); the longest is the ' || round(minutes)::bigint || ' minutes before '
        || minute::string
        || ' UTC. Pull or export that time again; until then, what counters gained in a gap lands on the day it ends.'
            as message,
    false as affects_figures
from longest_gaps

union all

select cluster, 'nodes_without_telemetry', count(*),
    count(*) || ' node(s), such as ' || min(node)
        || ', have no GPU telemetry, so their health is unknown. Check that their exporter is scraped, '
        || 'under the same host name.',
    false
from {{ ref('int_nodes') }} as nodes
left join gpu_nodes using (cluster, node)
where gpu_nodes.has_ecc is null
    and coalesce(nodes.gpus, 1) > 0
    and nodes.in_service_to is null
    and cluster in (select cluster from scraped_minutes)
group by cluster

union all

select cluster, 'saturated_counters', count(distinct node),
    'On ' || count(distinct node) || ' node(s), such as ' || min(node)
        || ', an InfiniBand error counter is stuck at its highest value, so its increase is unknown. '
        || 'Clear it with `perfquery -R`.',
    false
from (
    select *
    from read_days
    where family = 'infiniband'
    qualify day = max(day) over (partition by cluster, node, link, metric)
) as latest
where is_saturated
group by cluster
{% for family, (subject, fields) in wanted.items() %}
union all

select cluster, '{{ family }}_not_collected', count(*),
    count(*) || ' node(s), such as ' || min(node)
        || ', have no reading of {{ subject }}, which is unknown there and not zero. '
        || 'Add {{ fields }} to the counters file of dcgm-exporter.',
    false
from gpu_nodes
where not has_{{ family }}
group by cluster
{% endfor %}
