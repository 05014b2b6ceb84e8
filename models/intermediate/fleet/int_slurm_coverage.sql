-- One row per file of Slurm's node records and cluster, with the span in which it would show a fault.
-- A snapshot has none: it shows who is down now, and nothing of those that came back.
{{ config(materialized='ephemeral') }}

with stated as (
    select
        source_id,
        {{ named_cluster('states') }} as cluster,
        states.origin,
        states.started_at,
        states.ended_at,
        states.observed_from,
        states.observed_at,
        -- sacctmgr lists what overlaps its window, so that began no later than this.
        coalesce(
            min(states.ended_at) over (partition by source_id),
            sources.as_of,
            max(states.started_at) over (partition by source_id)
        ) as window_open_by
    from {{ ref('stg_raw_slurm_node_states') }} as states
    inner join {{ ref('stg_raw_sources') }} as sources using (source_id)
    {{ join_node_names('states') }}
),

vouched as (
    select
        source_id,
        cluster,
        origin,
        case
            when origin = 'log' then least(observed_from, started_at)
            -- A node that had been down for months doesn't show that the file covers those months.
            when {{ seconds_between('started_at', 'window_open_by') }} > {{ var('silent_days') * 86400 }}
                then window_open_by
            else started_at
        end as started_at,
        greatest(started_at, ended_at, observed_at) as ended_at
    from stated
)

select
    source_id,
    cluster,
    case when origin = 'snapshot' then 'inventory' else 'faults' end as kind,
    min(case when origin != 'snapshot' then started_at end) as started_at,
    max(case when origin != 'snapshot' then started_at end) as last_started_at,
    max(case when origin != 'snapshot' then ended_at end) as ended_at
from vouched
group by source_id, cluster, origin
