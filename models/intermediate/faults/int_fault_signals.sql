-- One row per sign of a fault on a node: an error line, a BMC's alarm, a lost link or a change in telemetry.
{% set related_s = var('related_error_seconds') %}
{% set metrics = fault_counters() %}
{% set fatal_words = [
    'fatal', 'thermtrip', 'thermal trip', 'shutdown', 'shut down', 'power loss', 'power lost', 'lost power'
] %}
{# A node runs on when one of its supplies fails or shuts down. #}
{% set survivable_words = ['psu', 'power supply', 'powersupply', 'redundan', 'non fatal', 'graceful'] %}

with logged as (
    select * from {{ ref('int_gpu_errors') }} where occurred_at is not null
),

-- A sensor that chatters, or a detector that is found wet at every look, raises one alarm.
alarms as (
    select
        *,
        category = 'leak' or (
            ({% for word in fatal_words %}words like '% {{ word }}%'{{ ' or ' if not loop.last }}{% endfor %})
            {%- for word in survivable_words %} and words not like '% {{ word }}%'{% endfor %}
        ) as kills_job
    from (select *, ' ' || {{ words_of('message') }} as words from {{ ref('int_deduped_bmc_events') }}) as entries
    where category in ('power', 'fan', 'thermal', 'leak') and severity = 'critical' and not is_recovery
        and occurred_at is not null
    qualify coalesce({{ seconds_between(
        'lag(occurred_at) over (partition by cluster, node, category, component, kills_job order by occurred_at)',
        'occurred_at'
    ) }} > case when stated_time is null then 86400 else {{ var('fault_episode_minutes') }} * 60 end, true)
),

-- Links also go down in reboots and repairs, but not under a job that needs them.
lost_links as (
    select *
    from {{ ref('int_link_flaps') }} as flaps
    where coalesce({{ seconds_between('occurred_at', 'recovered_at') }} > {{ var('link_down_seconds') }}, true)
        and exists (
            select 1
            from {{ ref('int_attempt_nodes') }} as held
            inner join {{ ref('int_job_attempts') }} as attempts using (attempt_id)
            where held.cluster = flaps.cluster and held.node = flaps.node and attempts.node_count > 1
                and flaps.occurred_at >= held_from and flaps.occurred_at < held_to
        )
        -- A list of nothing but losses does not say how long they lasted.
        and source_id in (
            select source_id from {{ ref('int_link_flaps') }} where recovered_at is not null
            union
            select source_id from {{ ref('int_log_files') }}
        )
),

rises as (
    select series.cluster, series.node, series.metric, alarms.*, lag(ts) over in_time as not_before
    from {{ ref('int_rolled_alarms') }} as alarms
    {{ join_anchored_series('alarms') }}
    where series.metric in ('{{ metrics | join("', '") }}')
    window in_time as (partition by series_id order by ts, value desc, source_id, source_line)
    -- An exporter that restarts can report 0 once, and then the old count again.
    qualify value > lag(value) over in_time and value is distinct from lag(value, 2) over in_time
),

changes as (
    select
        cluster, node, seen_at, not_before, 'Xid ' || code as label, code,
        case when catalogue.kills_job is null then 'unattributed' else catalogue.failure_class end as failure_class,
        coalesce(catalogue.kills_job = 'true', false) as kills_job,
        coalesce(catalogue.follow_on, false) as is_follow_on,
        'the last-Xid gauge changed to ' || code as message, source_id, source_line
    from {{ ref('int_xid_changes') }}
    left join (select * from ({{ xid_catalogue() }}) as codes where kind = 'xid') as catalogue using (code)
    where not coalesce(catalogue.application, false)
    union all
    select
        cluster, node, ts, not_before, metric, null,
        case metric {% for metric, class in metrics.items() %}when '{{ metric }}' then '{{ class }}' {% endfor %}end,
        -- The total includes SRAM errors, so a counter that names the memory is preferred.
        true, metric = 'ecc_uncorrectable_volatile', 'rose to ' || floor(value)::bigint, source_id, source_line
    from rises
)

select
    error_id, cluster, node, occurred_at, 'error_line' as evidence, kind, code,
    case kind when 'xid' then 'Xid ' || code when 'sxid' then 'SXid ' || code else 'GPU lost' end as label,
    failure_class, kills_job, is_follow_on, is_injected, caused_by_code, pci_address, link, repeats, message,
    source_id, source_line
from logged
where not is_application

union all

select
    bmc_event_id, cluster, node, occurred_at, 'bmc_event', 'bmc', null, 'BMC ' || category,
    case when category = 'power' then 'power' else 'cooling' end, coalesce(kills_job, false), false, false, null, null,
    null, 1, message, source_id, source_line
from alarms

union all

select
    {{ stable_id(['cluster', 'node', 'link'], 'occurred_at') }}, cluster, node, occurred_at, 'link_event', 'link', null,
    'Link down', 'network', true, true, false, null, null, null, losses, link, source_id, source_line
from lost_links

union all

-- Skip a change between samples that are too far apart to time it, and one that a log already shows.
select
    {{ stable_id(['source_id', 'source_line', 'node', 'label'], 'seen_at') }}, cluster, node, seen_at, 'telemetry',
    case when code is null then 'metric' else 'xid' end, code, label,
    failure_class, kills_job, is_follow_on, false, null, null, null, 1, message, source_id, source_line
from changes
where {{ seconds_between('not_before', 'seen_at') }} <= {{ var('telemetry_gap_minutes') }} * 60
    and not exists (
        select 1
        from logged
        where logged.cluster = changes.cluster and logged.node = changes.node
            and (logged.code = changes.code or (logged.kills_job and not logged.is_application))
            and logged.occurred_at
                between {{ add_seconds('not_before', -related_s) }} and {{ add_seconds('seen_at', related_s) }}
    )
