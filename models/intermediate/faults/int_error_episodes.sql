-- One row per node and episode of errors that is a fault, or would be if it had not been injected.
{% set episode_s = var('fault_episode_minutes') * 60 %}

with errors as (
    select *, occurred_at as started_at, {{ add_seconds('occurred_at', episode_s) }} as ended_at
    from {{ ref('int_fault_signals') }}
),

-- A test must neither hide a real error nor lengthen its episode.
islands as (
    {{ with_islands('errors', 'cluster, node, is_injected') }}
),

-- An error that is not fatal in itself has killed the job if a clean-up names it as its cause.
blamed as (
    select distinct cluster, node, island, caused_by_code as code
    from islands
    where caused_by_code is not null and not is_injected
),

judged as (
    select
        islands.*,
        islands.failure_class is not null and (islands.kills_job or blamed.code is not null) as is_killing
    from islands
    left join blamed on blamed.cluster = islands.cluster and blamed.node = islands.node
        and blamed.island = islands.island and blamed.code = islands.code and not islands.is_injected
),

-- The root is the first error that kills. A follow-on may be logged just ahead of its cause.
roots as (
    select *
    from judged
    where failure_class is not null
    qualify row_number() over (
        partition by cluster, node, is_injected, island
        order by
            is_killing desc,
            {{ add_seconds(
                'occurred_at', 'case when is_follow_on then ' ~ var('related_error_seconds') ~ ' else 0 end'
            ) }},
            source_id,
            source_line,
            error_id
    ) = 1
),

extents as (
    select
        cluster,
        node,
        is_injected,
        island,
        min(case when failure_class is not null then occurred_at end) as started_at,
        max(occurred_at) as ended_at,
        min(case when is_killing then occurred_at end) as killed_at,
        bool_or(kind = 'xid' and code = 172) as is_in_sram,
        -- Nothing but what a healthy GPU logs when a peer's link fails.
        bool_and(is_follow_on or failure_class is null) and bool_or(failure_class = 'nvlink') as is_sympathetic
    from judged
    group by cluster, node, is_injected, island
)

select
    {{ stable_id(["'log'", 'cluster', 'node', 'is_injected'], 'extents.started_at') }} as episode_id,
    cluster,
    node,
    is_injected,
    extents.started_at,
    extents.ended_at,
    extents.killed_at,
    coalesce(extents.is_sympathetic, false) as is_sympathetic,
    roots.occurred_at as root_at,
    roots.pci_address,
    roots.link,
    case
        when roots.failure_class = 'hbm' and extents.is_in_sram then 'gpu'
        else roots.failure_class
    end as failure_class,
    roots.label as root_error,
    roots.message,
    roots.source_id,
    roots.source_line
from extents
inner join roots using (cluster, node, is_injected, island)
