-- One row per episode, with its fault: a listed one that its origin overlaps or just precedes, or else a new one.
{% set episode_s = var('fault_episode_minutes') * 60 %}

with episodes as (
    select * from {{ ref('int_episode_origins') }}
),

listed as (
    {{ on_each_node(ref('int_classed_faults')) }}
),

-- Slurm records a drain only once the job has left, which may be hours after the error.
reaches as (
    select episodes.episode_id, max(held.held_from) as taken_at, max(held.held_to) as left_at
    from episodes
    inner join {{ ref('int_held_nodes') }} as held on held.cluster = episodes.cluster and held.node = episodes.node
        and episodes.killed_at >= held.held_from and episodes.killed_at < held.held_to
    group by episodes.episode_id
),

-- Where several fit, it is the one that began closest to the episode.
matches as (
    select episodes.origin_id, listed.fault_id
    from episodes
    inner join listed on listed.cluster = episodes.cluster and listed.node = episodes.node
    left join reaches on reaches.episode_id = episodes.episode_id
    where not listed.planned
        and (not episodes.is_victim or episodes.component = 'domain')
        -- A ticket that nobody closed is over once the node takes work again.
        and coalesce(
            listed.ended_at >= episodes.started_at, taken_at <= {{ add_seconds('listed.started_at', episode_s) }}, true
        )
        and (
            listed.started_at <= {{ add_seconds('episodes.ended_at', episode_s) }}
            or listed.is_drain
                and abs({{ seconds_between('left_at', 'listed.started_at') }})
                    <= {{ var('fault_after_end_minutes') }} * 60
        )
    qualify row_number() over (
        partition by episodes.origin_id
        order by abs({{ seconds_between('episodes.started_at', 'listed.started_at') }}), listed.fault_id
    ) = 1
),

-- Reboots, resets and tests log fatal errors too, which stop nothing while no job is there.
serviced as (
    select episodes.origin_id
    from episodes
    inner join listed on listed.cluster = episodes.cluster and listed.node = episodes.node
    where listed.planned and episodes.episode_id = episodes.origin_id
        and episodes.started_at >= listed.started_at and coalesce(episodes.started_at <= listed.ended_at, true)
    except
    select origin_id from episodes inner join reaches using (episode_id)
    except
    select origin_id from matches
)

select
    episodes.*,
    coalesce(matches.fault_id, origin_id) as fault_id,
    matches.fault_id is not null as is_listed,
    min(case when serviced.origin_id is null then episodes.killed_at end) over (partition by origin_id)
        as fault_killed_at
from episodes
left join matches using (origin_id)
left join serviced using (origin_id)
