{#
    One row per memory fault that would stop a job, with what it cost. Without job records that is
    unknown. With them, a fault that met no job cost nothing.
#}
{% macro stored_memory_faults() %}
    with costs as (
        select fault_id, if(count(gpu_hours_lost) = count(*), sum(gpu_hours_lost), null) as lost
        from fct_interruptions
        group by fault_id
    )

    select
        faults.cluster, faults.fault_id, faults.started_at,
        if(costs.fault_id is null and clusters.basis = 'allocated', 0, costs.lost)::double
            as gpu_hours_lost
    from fct_faults as faults
    inner join dim_clusters as clusters using (cluster)
    left join costs using (fault_id)
    where faults.failure_class in ('hbm', 'host_memory') and faults.is_job_killing
        and faults.node is not null
{% endmacro %}

{# One row: the GPU nodes in service, and how many have each kind of memory telemetry. #}
{% macro stored_memory_coverage() %}
    with known as (
        select cluster, node from dim_nodes
        union
        select cluster, node from fct_log_coverage where log = 'kernel'
        union
        select cluster, node from fct_telemetry_daily where gpu is not null
        union
        select cluster, node from fct_memory_signals
    ),

    in_service as (
        select known.cluster, known.node
        from known
        left join dim_nodes as nodes using (cluster, node)
        left join dim_clusters as clusters using (cluster)
        where {{ in_chosen_cluster('known') }} and {{ outlasts_records('nodes', 'clusters') }}
            and coalesce(nodes.gpus, 1) > 0
    ),

    signals as (
        select
            cluster, node,
            bool_or(signal in ('remap_failed', 'retired_pages')) as has_criteria,
            bool_or(signal = 'correctable' and memory = 'gpu') as has_gpu_errors,
            bool_or(signal = 'correctable' and memory = 'host') as has_host_errors
        from fct_memory_signals
        where source = 'telemetry'
        group by all
    )

    select
        count(*) as nodes,
        count(*) filter (signals.has_criteria) as with_return_criteria,
        count(*) filter (signals.has_gpu_errors) as with_gpu_errors,
        count(*) filter (signals.has_host_errors) as with_host_errors
    from in_service
    left join signals using (cluster, node)
{% endmacro %}
