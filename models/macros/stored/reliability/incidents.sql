{# One row per interruption of the period that is in the rates, with its cluster's `basis`. #}
{% macro stored_counted_interruptions() %}
    select stops.*, clusters.basis
    from fct_interruptions as stops
    inner join dim_clusters as clusters using (cluster)
    where stops.is_counted and {{ in_chosen_cluster('stops') }}
        and {{ in_chosen_period('stops.occurred_at') }}
{% endmacro %}

{#
    One row per incident of the clusters whose basis is `of_basis`, with the sums of its
    interruptions in the period. Its class, owner, node and job are those of the costliest.
#}
{% macro stored_incident_costs() %}
    with incidents as (
        select
            stops.basis, stops.incident_id, stops.interruption_id, stops.cluster,
            stops.failure_class, stops.owner, stops.node, stops.cause, stops.job_id,
            attempts.job_name,
            min(stops.occurred_at) over incident as occurred_at,
            count(*) over incident as interruptions,
            sum(stops.gpus) over incident as gpus,
            sum(stops.gpu_hours_lost) over incident as gpu_hours_lost,
            sum(stops.cost) over incident as cost,
            bool_or(stops.interruption_id in (select outage_id from open_outages())) over incident
                as is_open
        from counted_interruptions(from_day, to_day, only_cluster) as stops
        left join fct_job_attempts as attempts using (attempt_id)
        where stops.basis is not distinct from of_basis::varchar
        window incident as (partition by stops.incident_id)
        qualify row_number() over (
            partition by stops.incident_id
            order by stops.gpu_hours_lost desc nulls last, stops.interruption_id
        ) = 1
    )

    from incidents
    order by round(gpu_hours_lost, 6) desc nulls last, occurred_at, incident_id
{% endmacro %}
