-- One row per episode, with the episode that set it off: its own, or another in its NVLink domain.
-- Episodes that an injected error set off are gone.
with episodes as (
    select episodes.*, lower(domains.value) as domain
    from {{ ref('int_error_episodes') }} as episodes
    left join {{ ref('int_stated_attributes') }} as domains
        on domains.cluster = episodes.cluster and domains.node = episodes.node and domains.attribute = 'domain'
),

-- A warning that kills nothing neither sets off other nodes nor links two events into one.
moments as (
    select
        episode_id,
        cluster,
        case
            when domain is not null and (is_sympathetic or killed_at is not null) then 'domain ' || domain
            else 'node ' || node || case when is_sympathetic or is_injected then '' else episode_id end
        end as reach,
        root_at as started_at,
        {{ add_seconds('root_at', var('related_error_seconds')) }} as ended_at
    from episodes
),

islands as (
    {{ with_islands('moments', 'cluster, reach') }}
),

events as (
    select
        episodes.*,
        islands.reach || ' ' || islands.island as event,
        not is_sympathetic and failure_class = 'nvlink' as is_link_failure
    from episodes
    inner join islands using (episode_id)
),

led as (
    select
        *,
        first_value(episode_id) over in_event as leader_id,
        first_value(is_sympathetic) over in_event as is_origin_unseen,
        first_value(is_injected) over in_event as is_test,
        sum(case when is_link_failure and not is_injected then 1 else 0 end) over (partition by cluster, event)
            as link_failures,
        count(*) over (partition by cluster, event) as episodes
    from events
    window in_event as (
        partition by cluster, event
        order by is_sympathetic, is_injected, is_link_failure desc, killed_at is null, root_at, node
    )
),

-- Links that fail together on several nodes, or victims with no origin in the logs, show a fault
-- in the domain that no one node can be charged with.
placed as (
    select
        *,
        case when is_sympathetic or is_link_failure then leader_id else episode_id end as origin_id,
        domain is not null and (is_sympathetic or is_link_failure)
            and (link_failures > 1 or (is_origin_unseen and episodes > 1)) as is_on_domain
    from led
    where not is_injected and not (is_sympathetic and is_test)
)

select
    episode_id, origin_id, cluster, node,
    case when is_on_domain then 'domain' else 'node' end as component,
    case when is_on_domain then domain else node end as component_name,
    is_sympathetic and (is_on_domain or origin_id != episode_id) as is_victim,
    started_at, ended_at, killed_at, pci_address, link,
    -- A link has two ends. Where more nodes than that lose links at once, it is their switch.
    case when is_on_domain and link_failures > 2 then 'nvswitch' else failure_class end as failure_class,
    root_error, message, source_id, source_line
from placed
