{#
    One row per spell of fct_hardware_spells of one kind (`of_kind`), with the unit's age in days
    at its start and end. Where the age is unknown, time runs from when it was first watched.
    Dates are days since 1970, and `size` is a node's GPUs.
#}
{% macro stored_spell_ages() %}
    with spells as (
        select *, coalesce(born_at, min(started_at) over (partition by cluster, unit)) as zero_at
        from fct_hardware_spells
        where kind = of_kind and coalesce(lower(cluster) = lower(only_cluster::varchar), true)
    )

    select
        spells.* exclude (zero_at),
        nodes.platform,
        nodes.manufacturer,
        coalesce(nodes.rack, nodes.domain, spells.node, spells.unit) as rack,
        if(spells.kind = 'node', coalesce(nullif(nodes.gpus, 0), 1), 1) as size,
        spells.born_at is not null as is_age_known,
        epoch(spells.zero_at) / 86400 as born_day,
        epoch(spells.installed_at) / 86400 as installed_day,
        epoch(spells.ended_at) / 86400 as ended_day,
        greatest(epoch(spells.started_at - spells.zero_at), 0) / 86400 as entry_days,
        greatest(epoch(spells.ended_at - spells.zero_at), 0) / 86400 as exit_days,
        epoch(spells.repeats_until - spells.zero_at) / 86400 as repeats_until_days,
        coalesce(clusters.simulated, false) as simulated
    from spells
    left join dim_clusters as clusters using (cluster)
    left join dim_nodes as nodes using (cluster, node)
{% endmacro %}
