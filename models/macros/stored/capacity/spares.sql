{#
    One row per GPU node that spares are planned from, with the part of the period in which its
    cluster was watched. `domain` numbers the NVLink domains or racks that have several nodes.

    Only clusters with listed faults count. An outage known only from logs lasts as long as its
    errors, which says nothing of the repair.
#}
{% macro stored_spares_nodes() %}
    with watched as (
        select cluster, max(ended_at) as watched_to
        from fct_exposure
        where kind = 'installed' and is_counted and coalesce(started_at < to_day::date, true)
        group by cluster
    ),

    clusters as (
        select
            clusters.cluster, clusters.simulated,
            greatest(clusters.observed_from, from_day::date)::timestamp as from_at,
            least(watched.watched_to, to_day::date) as to_at
        from dim_clusters as clusters
        inner join watched using (cluster)
        where clusters.has_availability and clusters.has_listed_faults and from_at < to_at
            and {{ in_chosen_cluster('clusters') }}
    ),

    placed as (
        select
            clusters.*,
            nodes.node,
            coalesce(nodes.domain, nodes.rack) as place,
            count(*) over (partition by nodes.cluster, place) as place_nodes
        from dim_nodes as nodes
        inner join clusters using (cluster)
        where nodes.gpus > 0
            and (only_platform is null or lower(nodes.platform) = lower(only_platform::varchar))
    )

    select
        cluster, node, from_at, to_at, simulated,
        case when place is not null and place_nodes > 1
            then dense_rank() over (order by cluster, place)
        end as domain
    from placed
{% endmacro %}

{# One row per span in which one of those nodes was installed and watched. #}
{% macro stored_spares_service() %}
    select
        nodes.*,
        spans.gpus,
        greatest(spans.started_at, nodes.from_at) as installed_at,
        least(spans.ended_at, nodes.to_at) as removed_at
    from fct_exposure as spans
    inner join spares_nodes(from_day, to_day, only_cluster, only_platform) as nodes
        using (cluster, node)
    where spans.kind = 'installed' and spans.is_counted and installed_at < removed_at
{% endmacro %}

{# One row: those of the nodes that nothing watched at the period's end, and their GPUs. #}
{% macro stored_spares_unwatched() %}
    select count(*) as nodes, coalesce(sum(spans.gpus), 0) as gpus
    from fct_exposure as spans
    inner join spares_nodes(from_day, to_day, only_cluster, only_platform) as nodes
        using (cluster, node)
    where spans.kind = 'installed' and not spans.is_counted
        and spans.started_at < nodes.to_at and spans.ended_at >= nodes.to_at
{% endmacro %}

{#
    One row per unplanned outage and span of service that it overlaps. It lasts for as long as a
    spare had to stand in. `incident_id` is set for a shared fault that began within the span.
#}
{% macro stored_spares_outages() %}
    with service as (from spares_service(from_day, to_day, only_cluster, only_platform)),

    clusters as (select distinct cluster, to_at from service),

    released as (
        select outages.outage_id, max(repairs.released_at) as released_at
        from fct_repairs as repairs
        inner join fct_node_outages as outages using (cluster, node)
        where repairs.repaired_at between outages.started_at and outages.ended_at
        group by outages.outage_id
    ),

    -- Quarantine runs on to the release, or to the node's next outage.
    held as (
        select
            outages.outage_id, outages.cluster, outages.node,
            outages.started_at, outages.ended_at, outages.planned,
            lead(outages.started_at) over (
                partition by outages.cluster, outages.node order by outages.started_at
            ) as next_at,
            case when outages.ended_at is not null
                then least(greatest(outages.ended_at, released.released_at), next_at)
            end as back_at
        from fct_node_outages as outages
        left join released using (outage_id)
    ),

    -- A node that ran jobs for a day while its ticket was open was back, and nobody closed it.
    worked as (
        select
            held.outage_id,
            min(jobs.held_from) as worked_at,
            sum(epoch(least(jobs.held_to, held.ended_at, clusters.to_at) - jobs.held_from))
                filter (jobs.held_from < coalesce(held.ended_at, clusters.to_at))
                >= 86400 as is_stale
        from held
        inner join clusters using (cluster)
        inner join fct_attempt_nodes as jobs using (cluster, node)
        where not held.planned
            and least(held.ended_at, clusters.to_at) - held.started_at > interval 14 days
            and jobs.held_from > held.started_at and jobs.held_from < clusters.to_at
        group by held.outage_id
    ),

    unplanned as (
        select
            held.cluster, held.node,
            service.domain, service.installed_at, service.removed_at, service.to_at,
            failures.incident_id, failures.is_shared, failures.end_is_unknown,
            held.started_at as began_at,
            if(worked.is_stale, worked.worked_at, held.back_at) as back_at,
            least(held.next_at, worked.worked_at) as seen_again_at,
            not (failures.is_shared or failures.is_own_fault) as is_repeat
        from held
        inner join fct_node_failures as failures using (outage_id, cluster, node)
        left join worked using (outage_id)
        inner join service using (cluster, node)
    ),

    clipped as (
        select
            *,
            greatest(began_at, installed_at) as started_at,
            least(back_at, removed_at) as ended_at,
            -- An outage whose end is unknown is censored at its start, and is no instant repair.
            (coalesce(back_at > removed_at, true) and removed_at = to_at)
                or (end_is_unknown and back_at = began_at) as is_open,
            began_at < installed_at as is_carried_in
        from unplanned
        where began_at < removed_at
            and (not is_carried_in or coalesce(back_at > installed_at, true))
    ),

    -- A node has left only after its last span. An earlier one ends where its description changes.
    departures as (
        select cluster, node, max(removed_at) as removed_at
        from service
        group by cluster, node, to_at
        having max(removed_at) < to_at
    ),

    left_while_down as (
        select distinct cluster, node, ended_at as removed_at, 1 as down from clipped
    ),

    -- Where a whole batch leaves, those of it that happen to be down were not scrapped.
    scrapped as (
        select departures.cluster, departures.node, departures.removed_at as scrapped_at
        from departures
        left join left_while_down using (cluster, node, removed_at)
        qualify avg(coalesce(left_while_down.down, 0))
            over (partition by departures.cluster, departures.removed_at::date) > 0.5
    )

    select
        clipped.cluster, clipped.node, clipped.domain,
        clipped.began_at, clipped.started_at, clipped.ended_at,
        clipped.is_open, clipped.is_carried_in, clipped.is_repeat,
        clipped.installed_at, clipped.seen_again_at, scrapped.scrapped_at,
        if(clipped.is_shared and not clipped.is_carried_in, clipped.incident_id, null)
            as incident_id
    from clipped
    left join scrapped
        on scrapped.cluster = clipped.cluster and scrapped.node = clipped.node
        and scrapped.scrapped_at = clipped.ended_at
    order by clipped.started_at, clipped.cluster, clipped.node
{% endmacro %}

{#
    One row: the share of those nodes' GPU time that was on the candidate (`done`), and the share
    on nodes that ran either version (`eligible`).
#}
{% macro stored_spares_version_shares() %}
    with service as (
        select *, gpus * epoch(removed_at - installed_at) as gpu_s
        from spares_service(from_day, to_day, only_cluster, only_platform)
    ),

    upgraded as (
        select
            service.cluster, service.node, service.installed_at,
            coalesce(sum(greatest(
                epoch(
                    least(versions.ended_at, service.removed_at)
                        - greatest(versions.started_at, service.installed_at)
                ),
                0
            )) filter (versions.is_candidate), 0) as candidate_s
        from service
        inner join version_spans(subject, baseline, candidate, only_cluster) as versions
            using (cluster, node)
        where versions.started_at < service.removed_at and versions.ended_at > service.installed_at
        group by all
    )

    select
        coalesce(sum(service.gpus * upgraded.candidate_s) / sum(service.gpu_s), 0) as done,
        coalesce(
            sum(service.gpu_s) filter (upgraded.candidate_s is not null) / sum(service.gpu_s), 0
        ) as eligible
    from service
    left join upgraded using (cluster, node, installed_at)
{% endmacro %}
