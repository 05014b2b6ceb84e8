-- One row per span of time in which a node's GPUs were installed, down, allocated or on standby,
-- within its cluster's observed window, cut where a blind spot begins or ends. Every GPU-hour in
-- the marts is a sum over these.
{# Spans that belong to no job share one partition, keyed 1970-01-01. #}
{{ config(meta={
    'published_as': 'fct_exposure',
    'partitioned_by': "coalesce(held_from, timestamp '1970-01-01')",
    'partition_inputs': {
        'int_job_attempts': 'started_at',
        'int_attempt_nodes': 'held_from',
        'int_service_spells': "timestamp '1970-01-01'",
        'int_clusters': "timestamp '1970-01-01'",
        'int_node_outages': "timestamp '1970-01-01'",
    },
}) }}

with installed as (
    select
        cluster,
        node,
        gpus,
        greatest(in_service_from, observed_from::timestamp) as started_at,
        least(in_service_to, observed_to::timestamp) as ended_at
    from {{ ref('int_service_spells') }}
    inner join {{ ref('int_clusters') }} using (cluster)
    where observed_from is not null
),

down as (
    select
        cluster,
        node,
        installed.gpus,
        greatest(outages.started_at, installed.started_at) as started_at,
        least(outages.counted_until, installed.ended_at) as ended_at
    from {{ ref('int_node_outages') }} as outages
    inner join installed using (cluster, node)
),

-- An outage of unknown length marks the rest of its day.
maybe_down as (
    select
        cluster,
        node,
        installed.gpus,
        greatest(outages.started_at, installed.started_at) as started_at,
        least({{ add_days('outages.ended_at::date', 1) }}::timestamp, installed.ended_at) as ended_at
    from {{ ref('int_node_outages') }} as outages
    inner join installed using (cluster, node)
    where outages.end_is_unknown
),

held as (
    select
        attempts.cluster,
        nodes.node,
        coalesce(nodes.gpus, attempts.gpus) as gpus,
        -- No record says which nodes were the spares, so each takes an equal share.
        attempts.standby_gpus / nullif(attempts.gpus, 0) as standby_share,
        attempts.started_at,
        -- Accounting says how long an attempt was suspended but not when, so that comes off its end.
        {{ add_seconds('attempts.started_at', 'attempts.elapsed_s') }} as ended_at
    from {{ ref('int_job_attempts') }} as attempts
    left join {{ ref('int_attempt_nodes') }} as nodes using (attempt_id)
),

spans as (
    select 'installed' as kind, * from installed
    union all
    select 'down', * from down
    union all
    select 'maybe_down', * from maybe_down
    union all
    select 'allocated', cluster, node, gpus * (1 - standby_share), started_at, ended_at from held
    union all
    select 'standby', cluster, node, gpus * standby_share, started_at, ended_at from held
),

cut as (
    select
        spans.cluster,
        spans.node,
        kind,
        greatest(spans.started_at, watch.started_at) as started_at,
        least(spans.ended_at, watch.ended_at) as ended_at,
        gpus::double as gpus,
        coalesce(is_watched, true) as is_watched,
        coalesce(is_counted, true) as is_counted,
        case when kind in ('allocated', 'standby') then spans.started_at end as held_from
    from spans
    left join {{ ref('int_watch_spans') }} as watch
        on watch.cluster = spans.cluster and watch.node = coalesce(spans.node, '')
    where spans.started_at < spans.ended_at
)

select * from cut where started_at < ended_at and gpus > 0
