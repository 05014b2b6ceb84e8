-- One row per end or pause of an attempt most of whose nodes were in a blind spot.
with stops as (
    select * from {{ ref('int_job_stops') }} where cluster in (select cluster from {{ ref('int_watched_clusters') }})
),

suspects as (
    select stop_id, stops.cluster, occurred_at, coalesce(failed_node, held.node, '') as node
    from stops
    left join {{ ref('int_held_nodes') }} as held on held.attempt_id = stops.attempt_id and failed_node is null
)

select stop_id, not bool_and(coalesce(is_counted, true)) as is_left_out
from suspects
left join {{ ref('int_watch_spans') }} as watch on watch.cluster = suspects.cluster and watch.node = suspects.node
    and occurred_at >= watch.started_at and occurred_at < watch.ended_at
group by stop_id
having 2 * count(*) filter (where not is_watched) > count(*)
