-- One row per event, with its incident, which takes the id of its first event.
with shared as (
    select
        event_id,
        first_value(event_id) over (
            partition by cluster, island order by coalesce(component, 'node') = 'node', started_at, event_id
        ) as incident_id
    from ({{ with_islands(ref('int_shared_faults'), 'cluster') }}) as islands
),

-- A stop or a fault with no known cause is taken for more of what last went wrong on its node.
own as (
    select
        event_id,
        cluster,
        coalesce(node, event_id) as node,
        started_at,
        {{ add_seconds('started_at', var('flap_hours') * 3600) }} as ended_at,
        case
            when failure_class != 'unattributed' then failure_class
            else coalesce(substring(max(case
                when failure_class != 'unattributed'
                    then lpad({{ epoch_microseconds('started_at') }}::string, 20, '0') || failure_class
            end) over (partition by cluster, node order by started_at), 21), failure_class)
        end as failure_class
    from {{ ref('int_events') }}
    where event_id not in (select event_id from shared)
),

spaced as (
    select
        *,
        coalesce(
            {{ seconds_between('lag(started_at) over in_order', 'started_at') }}
                > {{ var('fault_episode_minutes') }} * 60,
            true
        ) as is_onset
    from ({{ with_islands('own', 'cluster, node, failure_class') }}) as islands
    window in_order as (partition by cluster, node, failure_class, island order by started_at, event_id)
),

counted as (
    select
        *,
        sum(is_onset::int) over (partition by cluster, node, failure_class, island order by started_at) as onset,
        sum(is_onset::int) over (partition by cluster, node, failure_class, island) as onsets
    from spaced
)

select event_id, incident_id, true as is_shared from shared

union all

-- Twice is a repair that didn't hold. Three times or more is one fault that flaps, or a crash loop.
select
    event_id,
    first_value(event_id) over (
        partition by cluster, node, failure_class, island, case when onsets < 3 then onset end
        order by started_at, event_id
    ),
    false
from counted
