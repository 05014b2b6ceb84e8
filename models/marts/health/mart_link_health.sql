-- One row per NVLink with a recent reading or Xid, with the part to suspect, judged by which other links are bad.
with ranked as (
    select
        states.*,
        nodes.domain,
        case state
            when 'degraded' then 4
            when 'suspect' then 3
            when 'transient' then 2
            when 'healthy' then 1
            else 0
        end as gravity
    from {{ ref('int_link_states') }} as states
    left join {{ ref('dim_nodes') }} as nodes using (cluster, node)
),

-- A GPU's total repeats its links, unless it shows more than they do.
links as (
    select *, coalesce(gpu, '') as gpu_key, coalesce(link, '') as link_key
    from ranked
    qualify link is not null or gravity > coalesce(
        max(case when link is not null and has_counters then gravity end) over (partition by cluster, node, gpu), -1
    )
),

degraded as (
    select cluster, domain, node, gpu_key, link_key from links where state = 'degraded' and gpu is not null
),

-- The widest part is tried first, and each takes its links away from the narrower ones.
switches as (
    select cluster, domain, link_key, 'switch tray' as part
    from degraded
    group by cluster, domain, link_key
    having count(distinct node) >= 3 and count(distinct gpu_key) >= 3
),

after_switches as (
    select * from degraded left join switches using (cluster, domain, link_key)
),

cartridges as (
    select cluster, domain, gpu_key, 'cable cartridge' as wide_part
    from after_switches
    where part is null
    group by cluster, domain, gpu_key
    having count(distinct node) >= 3
),

after_cartridges as (
    select cluster, node, gpu_key, link_key, coalesce(part, wide_part) as shared_part
    from after_switches
    left join cartridges using (cluster, domain, gpu_key)
),

parts as (
    select
        cluster, node, gpu_key, link_key,
        case
            when shared_part is not null then shared_part
            when min(gpu_key) over of_node != max(gpu_key) over of_node then 'tray'
            when count(*) over of_node > 1 or link_key = '' then 'gpu'
            else 'link'
        end as part
    from after_cartridges
    window of_node as (partition by cluster, node, shared_part)
)

select
    cluster,
    node,
    gpu,
    gpu_uuid,
    link,
    domain,
    state,
    case when state = 'unknown' then shortfall end as unknown_because,
    case when state = 'degraded' then coalesce(part, 'switch port') end as part,
    case
        when state != 'degraded' then null
        when part = 'switch tray' then domain
        when part = 'cable cartridge' then domain || ' behind GPU ' || gpu
        when part = 'tray' then node
        when part = 'gpu' then node || ' GPU ' || gpu
        else node || coalesce(' GPU ' || gpu, '') || coalesce(' link ' || link, '')
    end as place,
    as_of,
    has_counters,
    days_judged,
    bad_days,
    first_bad_day,
    last_bad_day,
    recoveries,
    recoveries_total,
    errors,
    worst_ber,
    xids,
    times_limit,
    peers
from links
left join parts using (cluster, node, gpu_key, link_key)
