-- One row per unit and spell, in the furthest state that any file has it.
with listed as (
    select
        lifetimes.cluster,
        lifetimes.unit,
        lifetimes.failed,
        lifetimes.duration_s,
        lifetimes.started_at,
        lifetimes.ended_at,
        lifetimes.attributes,
        source_id,
        lifetimes.source_line,
        sources.exported_at
    from {{ ref('stg_raw_lifetimes') }} as lifetimes
    inner join {{ ref('stg_raw_sources') }} as sources using (source_id)
),

distinct_in_file as (
    select *
    from listed
    qualify row_number() over (
        partition by source_id, cluster, unit, started_at, duration_s, failed order by source_line
    ) = 1
),

-- A unit's spells that have no date are told apart by their order in the file.
numbered as (
    select *, row_number() over (partition by source_id, cluster, unit, started_at order by source_line) as spell
    from distinct_in_file
)

select {{ stable_id(["'lifetime'", 'cluster', 'unit', 'spell'], 'started_at') }} as lifetime_id, *
from numbered
qualify row_number() over (
    partition by cluster, unit, started_at, spell
    order by failed desc, case when not failed then duration_s end desc nulls last, {{ newest_first('numbered') }}
) = 1
