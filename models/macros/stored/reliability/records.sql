{# One row per fault that counts in rates and plans: all but the slow ones, which are inferred. #}
{% macro stored_recorded_faults() %}
    from fct_faults where {{ is_recorded_fault() }}
{% endmacro %}

{# One row per outage that has not ended. #}
{% macro stored_open_outages() %}
    from fct_node_outages where ended_at is null
{% endmacro %}

{# One row per node that is down now, or has a date on which it leaves service. #}
{% macro stored_unavailable_nodes() %}
    select cluster, node from open_outages()
    union
    select cluster, node from dim_nodes where in_service_to is not null
{% endmacro %}

{# One row per cluster, with the part of the period that it was observed for. #}
{% macro stored_observed_periods() %}
    select cluster, simulated, has_availability, from_at::date as first_day, to_at::date as end_day
    from ({{ clusters_in_period() }})
    order by cluster
{% endmacro %}

{#
    One row per cluster, with the days that it has records for. Training logs give it a ledger
    even where it has no observed window.
#}
{% macro stored_record_windows() %}
    with logged as (
        select cluster, min(day) as first_day, max(day) + 1 as end_day
        from mart_goodput_pooled
        group by cluster
    ),

    windows as (
        select
            cluster,
            coalesce(clusters.observed_from, logged.first_day) as observed_from,
            coalesce(clusters.observed_to, logged.end_day) as observed_to
        from dim_clusters as clusters
        full join logged using (cluster)
    )

    from windows
    where observed_from is not null and {{ in_chosen_cluster('windows') }}
    order by cluster
{% endmacro %}

{#
    One row per cluster that has kernel logs: the share of its GPU nodes' days in the period that
    they cover. dim_clusters.log_coverage is the share over all time.
#}
{% macro stored_log_coverage() %}
    with logs as (from fct_log_coverage where log = 'kernel'),

    expected as (
        select
            nodes.cluster, nodes.node,
            greatest(from_day::date, clusters.observed_from, nodes.in_service_from::date)
                as first_day,
            least(to_day::date, clusters.observed_to, nodes.in_service_to::date + 1) as end_day
        from dim_nodes as nodes
        inner join dim_clusters as clusters using (cluster)
        where clusters.log_coverage is not null and coalesce(nodes.gpus, 1) > 0
            and first_day < end_day and {{ in_chosen_cluster('nodes') }}
    ),

    watched as (
        select
            expected.cluster, expected.node,
            max(expected.end_day - expected.first_day) as days,
            sum(if(logs.log is null, 0, greatest(
                least(expected.end_day, logs.watched_to::date + 1)
                    - greatest(expected.first_day, logs.watched_from::date),
                0
            ))) as days_watched
        from expected
        left join logs using (cluster, node)
        group by all
    )

    select cluster, sum(least(days_watched, days)) / sum(days) as share
    from watched
    group by cluster
    order by cluster
{% endmacro %}

{#
    One row per cluster whose nodes have had no fault on record since `silent_from`, for so long
    that the source has probably stopped.
#}
{% macro stored_silent_clusters() %}
    select doubts.cluster, doubts.from_day as silent_from
    from fct_doubts as doubts
    inner join dim_clusters as clusters using (cluster)
    where doubts.note = 'silent_faults' and doubts.to_day = clusters.observed_to
        and doubts.cluster in (select cluster from fct_blind_spots where node is not null)
        and {{ in_chosen_cluster('doubts') }}
{% endmacro %}
