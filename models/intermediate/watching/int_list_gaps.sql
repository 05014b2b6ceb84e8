-- One row per stretch of a cluster's window that its fault list can't have covered, being too busy
-- to stay silent so long.
{#
    So long a silence has a chance of exp(-x) for each of these. Exports often begin late or stop
    early, so a gap at either end needs less proof.
#}
{% set surprise_inside, surprise_at_edge = 11.5, 6.9 %}
{% set sides = {'before': '19 preceding and current row', 'after': 'current row and 19 following'} %}

with files as (
    select spans.*, sources.start_date is not null as states_start, sources.as_of is not null as states_end
    from {{ ref('int_source_clusters') }} as spans
    inner join {{ ref('stg_raw_sources') }} as sources using (source_id)
    where kind in ('faults', 'interruptions')
),

lists as (
    select
        cluster,
        clusters.observed_from as window_from,
        clusters.observed_to as window_to,
        min(spans.observed_from) as listed_from,
        max(spans.observed_to) as listed_to,
        min(case when states_start then spans.observed_from end) as stated_from,
        max(case when states_end then spans.observed_to end) as stated_to
    from files as spans
    inner join {{ ref('int_clusters') }} as clusters using (cluster)
    where clusters.observed_from is not null
    group by cluster, clusters.observed_from, clusters.observed_to
),

entries as (
    select cluster, started_at from {{ ref('int_classed_faults') }}
    union all
    select cluster, occurred_at from {{ ref('int_deduped_interruptions') }}
),

-- Faults come in bursts, so a day's entries are worth fewer independent ones.
active_days as (
    select
        cluster,
        started_at::date as day,
        greatest(count(distinct floor({{ epoch_microseconds('started_at') }} / 6e8)) / {{ var('burst_factor') }}, 1)
            as events
    from entries
    group by cluster, started_at::date
),

paces as (
    select
        cluster,
        day,
        avg(({{ days_between(week_of('day'), 'day') }} >= 5)::int) over (partition by cluster) as weekend_share
        {%- for side in sides %},
        count(*) over {{ side }}_it as active_{{ side }},
        count(*) over {{ side }}_it * exp(avg(ln(events)) over {{ side }}_it) as events_{{ side }},
        {{ days_between('(min(day) over ' ~ side ~ '_it)', '(max(day) over ' ~ side ~ '_it)') }} + 1 as days_{{ side }}
        {%- endfor %}
    from active_days
    window
        {%- for side, frame in sides.items() %}
        {{ side }}_it as (partition by cluster order by day rows between {{ frame }}){{ ',' if not loop.last }}
        {%- endfor %}
),

neighbours as (
    select
        *,
        lag(day) over by_day is null as is_first,
        lead(day) over by_day as next_day
        {%- for column in ['active', 'events', 'days'] %},
        coalesce(lead({{ column }}_after) over by_day, 0) as next_{{ column }}
        {%- endfor %}
    from paces
    window by_day as (partition by cluster order by day)
),

-- --start-date and --as-of say that the list is complete beyond its rows, and together that it is so throughout.
-- A late repair only hints at it.
silences as (
    select
        cluster, weekend_share,
        {{ add_days('day', 1) }} as from_day, coalesce(next_day, listed_to) as to_day, false as is_edge,
        active_before, events_before, days_before,
        next_active as active_after, next_events as events_after, next_days as days_after
    from neighbours
    inner join lists using (cluster)
    where next_day is not null or coalesce(stated_to < listed_to, true)
    union all
    select
        cluster, weekend_share,
        case when stated_to >= listed_to then listed_to else {{ add_days('day', 1) }} end, window_to, true,
        active_before, events_before, days_before, 0, 0, 0
    from neighbours
    inner join lists using (cluster)
    where next_day is null and listed_to < window_to
    union all
    select
        cluster, weekend_share, window_from, least(day, stated_from), true, 0, 0, 0, active_after, events_after,
        days_after
    from neighbours
    inner join lists using (cluster)
    where is_first
),

-- Use the lower of the rates before and after, so that the days after a fleet-wide fix are not a gap.
measured as (
    select
        *,
        {{ days_between('from_day', 'to_day') }} as days,
        events_before + events_after - 1 as events,
        coalesce(
            least(
                case when active_before >= 5 then events_before / days_before end,
                case when active_after >= 5 then events_after / days_after end
            ),
            (events_before + events_after) / (days_before + days_after)
        ) as events_per_day
    from silences
    where from_day < to_day and not exists (
        select 1
        from files
        where files.cluster = silences.cluster and states_start and states_end
            and files.observed_from <= from_day and files.observed_to >= to_day
    )
),

gaps as (
    select cluster, from_day::timestamp as started_at, to_day::timestamp as ended_at
    from measured
    -- A list that people write by hand may be silent over a long weekend.
    where days >= case when weekend_share < 0.1 then 5 else 3 end
        and events * ln(1 + days * events_per_day / nullif(events, 0))
            >= case when is_edge then {{ surprise_at_edge }} else {{ surprise_inside }} end
    union all
    select cluster, window_from::timestamp, window_to::timestamp
    from lists
    where listed_to <= window_from or listed_from >= window_to
),

merged as (
    select cluster, min(started_at)::date as from_day, max(ended_at)::date as to_day
    from ({{ with_islands('gaps', 'cluster') }}) as islands
    group by cluster, island
)

select cluster, greatest(from_day, window_from) as from_day, least(to_day, window_to) as to_day
from merged
inner join lists using (cluster)
where from_day < window_to and to_day > window_from
