{#
    One row per upgrade of a node, and per row of fct_changes. A change of version is an upgrade
    if it goes the way of the cluster's first between those two versions, and else a roll-back.
#}
{% macro stored_change_steps() %}
    with upgrades as (
        from fct_firmware_history
        where previous_version is not null
        qualify lower(version) = arg_min(lower(version), (valid_from, node)) over (
            partition by cluster, component, list_sort([lower(version), lower(previous_version)])
        )
    ),

    steps (cluster, name, baseline, candidate, made_at, nodes) as (
        select cluster, component, previous_version, version, valid_from, 1 from upgrades
        union all
        select cluster, name, null, null, started_at, node_count from fct_changes
    )

    from steps where coalesce(cluster = only_cluster::varchar, true)
{% endmacro %}

{#
    One row per component and version: how far it had spread at the period's end, and how long the
    period's upgrades to it took. A pod that is still being upgraded has no time yet.
#}
{% macro stored_rollouts() %}
    with history as (
        select
            history.* exclude (version),
            nodes.pod,
            nodes.gpus,
            coalesce(clusters.simulated, false) as simulated,
            min(history.version) over (partition by history.component, lower(history.version))
                as version,
            coalesce(history.valid_to >= to_day::timestamp, history.valid_to is null) and (
                nodes.in_service_to is null
                or nodes.in_service_to >= least(to_day::date, clusters.observed_to)
            ) as is_current,
            (history.previous_version is not null or history.started_at is not null)
                and coalesce(history.valid_from >= from_day::timestamp, true) as is_upgrade,
            if(is_upgrade, epoch(history.installed_at - history.started_at) / 60, null) as minutes
        from fct_firmware_history as history
        left join dim_nodes as nodes using (cluster, node)
        left join dim_clusters as clusters using (cluster)
        where {{ in_chosen_cluster('history') }}
            and coalesce(history.component = lower(only_component::varchar), true)
            and coalesce(history.valid_from < to_day::timestamp, true)
    ),

    running as (
        select cluster, pod, component, list(distinct lower(version)) as versions
        from history
        where is_current
        group by all
    ),

    upgraded as (
        select
            cluster, pod, component, version,
            count(*) as upgrades,
            list(distinct lower(previous_version)) as replaced,
            -- A sighting does not say when the upgrade was made.
            case when bool_and(basis = 'installed')
                then nullif(epoch(max(installed_at) - min(coalesce(started_at, installed_at))), 0)
            end / 3600 as hours,
            quantile_cont(minutes, 0.5) as node_p50_minutes,
            quantile_cont(minutes, 0.9) as node_p90_minutes
        from history
        where is_upgrade
        group by all
    ),

    pods as (
        select
            upgraded.*,
            not coalesce(list_has_any(upgraded.replaced, running.versions), false) as is_complete,
            if(is_complete and upgraded.pod is not null, upgraded.hours, null) as whole_hours
        from upgraded
        left join running
            on running.cluster = upgraded.cluster and running.component = upgraded.component
            and running.pod is not distinct from upgraded.pod
    ),

    by_pod as (
        select
            component, version,
            count(whole_hours) as timed_pods,
            quantile_cont(whole_hours, 0.5) as pod_p50_hours,
            quantile_cont(whole_hours, 0.9) as pod_p90_hours,
            list(
                struct_pack(
                    cluster, pod, upgrades, is_complete, hours, node_p50_minutes, node_p90_minutes
                )
                order by cluster, pod
            ) as pods
        from pods
        group by all
    ),

    by_node as (
        select
            component, version,
            count(*) filter (is_current) as nodes,
            sum(gpus * is_current::int)::bigint as gpus,
            min(valid_from) as first_seen_at,
            count(*) filter (is_upgrade) as upgrades,
            count(minutes) as timed_upgrades,
            quantile_cont(minutes, 0.5) as node_p50_minutes,
            quantile_cont(minutes, 0.9) as node_p90_minutes,
            bool_or(simulated) as simulated
        from history
        group by all
    )

    select
        * replace (coalesce(by_pod.timed_pods, 0) as timed_pods),
        by_node.nodes / nullif(sum(by_node.nodes) over (partition by by_node.component), 0)
            as coverage
    from by_node
    left join by_pod using (component, version)
    order by by_node.component, by_node.first_seen_at, by_node.version
{% endmacro %}
