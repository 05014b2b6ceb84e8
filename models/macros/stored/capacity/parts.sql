{#
    One row per site and part that had an unplanned swap. Times are days from `first_day`.
    `used` lists each swap as [day, 1 if it is known to be a failure], and `service` lists the
    site's nodes as [since, until, how many].
#}
{% macro stored_part_usage() %}
    -- A repair sheet has a span of its own, which need not be that of the jobs or the faults.
    with sheets as (
        select
            repairs.cluster,
            min(greatest(repairs.repaired_at::date, from_day::date)) as first_day,
            max(least(repairs.repaired_at::date + 1, to_day::date)) as end_day,
            bool_or(sources.simulated) as simulated
        from fct_repairs as repairs
        inner join dim_sources as sources using (source_id)
        where repairs.repaired_at is not null and {{ in_chosen_cluster('repairs') }}
        group by repairs.cluster
    ),

    swaps as (
        select
            repairs.cluster, nodes.building, repairs.part, sheets.simulated, sheets.first_day,
            sheets.end_day - sheets.first_day as days,
            count(*) filter (repairs.planned) as planned,
            list(
                [
                    epoch(repairs.repaired_at - sheets.first_day::timestamp) / 86400,
                    (repairs.planned is not null)::int
                ]
                order by repairs.repaired_at, repairs.repair_id
            ) filter (repairs.planned is not true) as used
        from fct_repairs as repairs
        inner join sheets using (cluster)
        left join dim_nodes as nodes using (cluster, node)
        where repairs.repaired_at >= sheets.first_day and repairs.repaired_at < sheets.end_day
            and {{ uses_up_a_part('repairs') }}
        group by all
    ),

    cohorts as (
        select
            nodes.cluster, nodes.building,
            count(*) as nodes,
            epoch(greatest(nodes.in_service_from, sheets.first_day) - sheets.first_day::timestamp)
                / 86400 as since,
            epoch(least(nodes.in_service_to, sheets.end_day) - sheets.first_day::timestamp)
                / 86400 as until
        from dim_nodes as nodes
        inner join sheets using (cluster)
        group by all
    )

    select
        *,
        (
            select list([cohorts.since, cohorts.until, cohorts.nodes])
            from cohorts
            where cohorts.cluster = swaps.cluster and cohorts.since < cohorts.until
                and cohorts.building is not distinct from swaps.building
        ) as service
    from swaps
    where used is not null
    order by cluster, building nulls last, part
{% endmacro %}
