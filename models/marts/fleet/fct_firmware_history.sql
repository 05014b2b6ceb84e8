-- One row per node, component and unbroken interval on one version.
{{ config(meta={'partitioned_by': 'node', 'partition_inputs': {'int_deduped_firmware': 'node'}}) }}

with known as (
    select
        *,
        max_by(version, case when not is_partial then known_at end)
            over (partition by cluster, node, component order by known_at) as last_whole_version
    from {{ ref('int_deduped_firmware') }}
),

-- Where a node's GPUs differ, a look at only some of them is no change.
telling as (
    select *
    from known
    where not (
        is_partial
        and coalesce(instr(last_whole_version, ' + '), 0) > 0
        and instr(' + ' || last_whole_version || ' + ', ' + ' || version || ' + ') > 0
    )
),

compared as (
    select *, lag(version) over (partition by cluster, node, component order by known_at) as earlier_version
    from telling
),

numbered as (
    select
        *,
        -- Tools and people spell the hex digits of one version in either case.
        sum(case when lower(version) = lower(earlier_version) then 0 else 1 end)
            over (partition by cluster, node, component order by known_at) as spell
    from compared
),

spells as (
    select
        cluster,
        node,
        component,
        min_by(version, known_at) as version,
        min(known_at) as valid_from,
        max(known_at) as last_seen_at,
        min(case when not is_observed then known_at end) as installed_at,
        min(started_at) as started_at,
        count(case when not is_observed and started_at is null then 1 end) as listings
    from numbered
    group by cluster, node, component, spell
)

select
    cluster,
    node,
    component,
    version,
    valid_from,
    lead(valid_from) over in_order as valid_to,
    lag(version) over in_order as previous_version,
    case
        -- A table that lists one version again and again is a series of snapshots.
        when started_at is null and max(listings) over (partition by cluster, node, component) >= 3 then 'observed'
        when installed_at = valid_from then 'installed'
        else 'observed'
    end as basis,
    started_at,
    installed_at,
    last_seen_at
from spells
window in_order as (partition by cluster, node, component order by valid_from)
