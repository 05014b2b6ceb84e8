{#
    One row per node and unbroken span on the baseline or the candidate. With no candidate, the
    subject names a row of `changes`, and a node has that change from when it first began there.

    A version lasts until another is seen, so a fault that ends in a roll-back stays with its version.
    `changed_from` is the earliest time at which the upgrade from a previous version can have begun.
    `seen_until` is the last time at which the node was known to be on the version.
#}
{% macro stored_version_spans() %}
    with history as (
        select
            *,
            -- During an upgrade a node is on neither version.
            least(valid_to, lead(started_at) over in_order, timestamp '9999-01-01') as known_until,
            case
                when basis = 'observed' then lag(last_seen_at) over in_order
                when previous_version is not null then least(started_at, valid_from)
            end as changed_from,
            case
                when lead(basis) over in_order = 'observed' then least(last_seen_at, known_until)
                when valid_to is null and (basis = 'observed' or last_seen_at > installed_at) then last_seen_at
                else known_until
            end as seen_until
        from fct_firmware_history
        where component = lower(subject::varchar) and candidate::varchar is not null
        window in_order as (partition by cluster, node order by valid_from)
    ),

    members as (
        select cluster, node as device, node from dim_nodes
        union
        select cluster, lower(value), node
        from dim_node_attributes
        where attribute in ('domain', 'rack', 'pod') or contains(attribute, 'switch')
        union
        select cluster, lower(name), node from dim_topology where node is not null
    ),

    served as (
        select *, count(*) over (partition by cluster, node) as devices
        from members
        semi join history on history.cluster = members.cluster and history.node = members.device
    ),

    steps as (
        select
            served.cluster,
            served.node,
            lower(version) = lower(candidate::varchar) as is_candidate,
            devices,
            min(device) over (partition by served.cluster, served.node) as device,
            unnest([valid_from, known_until]) as stepped_at,
            unnest([1, -1]) as step,
            unnest([changed_from, seen_until]) as sure_at,
            basis = 'observed' as is_sighted
        from history
        inner join served on served.cluster = history.cluster and served.device = history.node
        where lower(version) in (lower(baseline::varchar), lower(candidate::varchar))
            and valid_from < known_until
    ),

    -- A node behind several switches is on a version while all of them are.
    versions as (
        select
            cluster,
            node,
            device,
            is_candidate,
            stepped_at as started_at,
            lead(stepped_at) over in_order as ended_at,
            sure_at as changed_from,
            lead(sure_at) over in_order as seen_until,
            is_sighted
        from (
            select
                cluster, node, device, is_candidate, devices, stepped_at,
                sum(step) as step, min(sure_at) as sure_at, bool_or(is_sighted) as is_sighted
            from steps
            group by all
        )
        window in_order as (partition by cluster, node, is_candidate order by stepped_at)
        qualify sum(step) over in_order = devices
    ),

    change as (
        from fct_change_nodes where lower(name) = lower(subject::varchar) and candidate::varchar is null
    ),

    changed as (
        select cluster, node, least(own.changed_at, everywhere.changed_at, timestamp '9999-01-01') as changed_at
        from dim_nodes
        left join (select cluster, node, min(started_at) as changed_at from change group by all) as own
            using (cluster, node)
        left join (
            select dim_clusters.cluster, min(started_at) as changed_at
            from dim_clusters
            inner join change on change.node is null and coalesce(change.cluster = dim_clusters.cluster, true)
            group by all
        ) as everywhere using (cluster)
        where exists (from change)
    )

    from (
        from versions
        union all
        select cluster, node, node, false, timestamp '1970-01-01', changed_at, null, changed_at, false from changed
        union all
        select cluster, node, node, true, changed_at, timestamp '9999-01-01', changed_at, timestamp '9999-01-01', false
        from changed
    )
    where started_at < ended_at and cluster = coalesce(only_cluster::varchar, cluster)
{% endmacro %}
