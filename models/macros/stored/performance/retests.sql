{#
    One row per set of available nodes that a test left under suspicion, the gravest first. A pair
    gets a good `partner` to run with: in the same domain for a test over NVLink, else in another.
#}
{% macro stored_suspects_to_retest() %}
    with results as (
        select results.*, coalesce(nodes.domain, results.node) as place
        from mart_node_benchmarks as results
        left join dim_nodes as nodes using (cluster, node)
        anti join unavailable_nodes() using (cluster, node)
        where {{ in_chosen_cluster('results') }} and {{ on_chosen_platform('results') }}
    ),

    good as (
        select cluster, platform, test, fabric, place, min(node) as partner
        from results
        where verdict = 'normal' and level = 'pair'
        group by cluster, platform, test, fabric, place
        qualify fabric = 'nvlink'
            or row_number() over (partition by cluster, platform, test, fabric order by place) <= 2
    ),

    suspects as (
        select
            *,
            (
                select min(good.partner)
                from good
                where good.cluster = results.cluster and good.test = results.test
                    and good.platform is not distinct from results.platform
                    and good.fabric = results.fabric and results.level = 'pair'
                    and (good.place = results.place) = (results.fabric = 'nvlink')
            ) as partner
        from results
        where verdict = 'suspect'
    )

    select
        cluster, test, level, suspect_since,
        list(node order by node) as nodes,
        min(partner) as partner,
        max(node_count) as node_count,
        min(suspect_ratio) as ratio,
        bool_or(failed_runs > 0) as has_failed
    from suspects
    -- mart_check_cover has these as due.
    where not (failed_runs > 0 and level in ('rack', 'multi_rack'))
    group by cluster, test, level, fabric, suspect_since, case when node_count <= 2 then node end
    order by has_failed desc, ratio, cluster, nodes, test, level
{% endmacro %}

{#
    One row per check to run on a node, or on a rack's nodes together, for those of mart_check_cover
    in `due_states`. They come in that order, then by recent faults, then by days overdue.
#}
{% macro stored_due_checks() %}
    select
        cluster, requirement, is_level, state,
        list(node order by node) as nodes,
        max(days_overdue) as days_overdue,
        max(last_passed_at) as last_passed_at,
        max(failed_at) as failed_at,
        max(repaired_at) as repaired_at,
        min(in_service_from) as in_service_from,
        sum(recent_faults) as recent_faults,
        count(*) over () as total
    from mart_check_cover as cover
    where list_contains(due_states, state)
        and {{ in_chosen_cluster('cover') }} and {{ on_chosen_platform('cover') }}
    group by
        cluster, requirement, is_level, state,
        if(is_level and requirement != 'node', coalesce(rack, ''), node)
    order by
        list_position(due_states, state), sum(recent_faults) desc,
        max(days_overdue) desc nulls last, cluster, nodes, requirement
{% endmacro %}

{#
    One row per available node of a cluster and platform that kept pace and was never a suspect.
    The first is the best partner for a test, and the rest are controls. Pairs are peers only if
    all cross the network, so it avoids `suspect_domains`, and they avoid its domain.
#}
{% macro stored_control_nodes() %}
    with good as (
        select
            held.node,
            coalesce(nodes.domain, held.node) as place,
            max(paces.ended_at) as kept_pace_at
        from mart_job_pace as paces
        inner join fct_attempt_nodes as held using (cluster, attempt_id)
        left join dim_nodes as nodes using (cluster, node)
        anti join fct_stragglers using (cluster, node)
        anti join unavailable_nodes() using (cluster, node)
        where paces.cluster = of_cluster and paces.platform is not distinct from of_platform
            and not paces.is_slow and paces.straggler_id is null
        group by all
    ),

    ranked as (
        select *, row_number() over best as rank, first(place) over best as partners_place
        from good
        window best as (
            order by list_contains(suspect_domains::varchar[], place), kept_pace_at desc, node
        )
    )

    select node from ranked order by rank > 1, place = partners_place, rank
{% endmacro %}
