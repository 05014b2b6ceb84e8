-- One row per blind spot, and per stretch before, between or after those of a node.
-- The ends of the window are left open, so that a row changes only when a blind spot does.
with blind as (
    select
        cluster,
        coalesce(node, '') as node,
        case when started_at > observed_from then started_at else timestamp '1900-01-01' end as started_at,
        case when ended_at < observed_to then ended_at else timestamp '9999-01-01' end as ended_at,
        is_left_out
    from {{ ref('int_blind_spots') }}
    inner join {{ ref('int_clusters') }} using (cluster)
),

spans as (
    select cluster, node, started_at, ended_at, false as is_watched, not is_left_out as is_counted from blind
    union all
    select
        cluster, node, ended_at,
        coalesce(lead(started_at) over (partition by cluster, node order by started_at), timestamp '9999-01-01'), true,
        true
    from blind
    union all
    select cluster, node, timestamp '1900-01-01', min(started_at), true, true from blind group by cluster, node
)

select * from spans where started_at < ended_at
