{# One row: the GPUs whose NVLink counters were read, and those of the inventory that weren't. #}
{% macro stored_link_coverage() %}
    with seen as (
        select cluster, node, count(distinct gpu) as gpus
        from mart_link_health as links
        where has_counters and {{ in_chosen_cluster('links') }}
        group by all
    ),

    installed as (
        from dim_nodes as nodes where in_service_to is null and {{ in_chosen_cluster('nodes') }}
    )

    select
        coalesce(sum(seen.gpus), 0)::bigint as gpus_read,
        coalesce(sum(greatest(installed.gpus - coalesce(seen.gpus, 0), 0)), 0)::bigint
            as gpus_unread
    from installed
    full join seen using (cluster, node)
{% endmacro %}
