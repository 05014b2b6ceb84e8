{#
    One row per basis: the incidents that one job of `job_gpus` would meet.

    Most incidents scale with the job: twice the nodes have twice the faults. Two kinds don't. A file
    system or a site fails as often under a large job as under a small one. And a job smaller than a
    rack or pod is stopped by every fault of that rack or pod, whatever its share of it.
#}
{% macro stored_job_incidents() %}
    with clusters as ({{ clusters_in_period() }}),

    exposure as (
        select days.cluster, days.basis, sum(gpu_hours) as gpu_hours, avg(gpu_hours) / 24 as cluster_gpus
        from mart_incidents_daily as days
        {{ within_period('days', 'day') }}
        where gpu_hours > 0
        group by all
    ),

    sizes as (
        select cluster, count(*) as cluster_nodes, avg(gpus) as node_gpus from dim_nodes where coalesce(gpus, 1) > 0 group by all
    ),

    stopped as (
        select incident_id, max(blast_gpus) as stopped_gpus, bool_or(failure_class = 'storage') as is_storage
        from fct_interruptions
        where is_counted
        group by all
    ),

    incidents as (
        select
            incidents.cluster,
            is_shared or (scope = 'unknown' and interruptions > 1) as is_wide,
            case
                when scope in ('node', 'rack', 'pod') then false
                when scope = 'switch' then nodes = 0
                when scope = 'filesystem' or is_storage then true
                else is_wide and 2 * coalesce(nullif(nodes, 0) / cluster_nodes, stopped_gpus / cluster_gpus, 0) >= 1
            end as is_cluster_wide,
            -- A file system stops more nodes than are drained for it.
            case when is_wide then least(cluster_gpus, coalesce(
                greatest(nullif(nodes, 0) * node_gpus, case when is_cluster_wide then stopped_gpus end), stopped_gpus, 0
            )) else 0 end as struck_gpus,
            -- The job meets this incident at the rate of a job with this many GPUs.
            least(greatest(job_gpus, struck_gpus), case when is_cluster_wide then cluster_gpus end) as reach_gpus
        from fct_incidents as incidents
        {{ within_period('incidents', 'interrupted_at') }}
        inner join exposure on exposure.cluster = incidents.cluster
        inner join stopped using (incident_id)
        left join sizes on sizes.cluster = incidents.cluster
    ),

    totals as (
        select
            cluster,
            count(*) filter (where not is_cluster_wide) as growing_incidents,
            count(*) filter (where is_cluster_wide or reach_gpus > job_gpus) as fixed_incidents,
            sum(reach_gpus - if(is_cluster_wide, 0, job_gpus)) as fixed_gpus
        from incidents
        group by all
    )

    select
        basis,
        sum(gpu_hours) as gpu_hours,
        coalesce(sum(growing_incidents), 0)::bigint as growing_incidents,
        coalesce(sum(fixed_incidents), 0)::bigint as fixed_incidents,
        24 * coalesce(sum(fixed_gpus), 0) / sum(exposure.gpu_hours) as fixed_per_day
    from exposure
    left join totals using (cluster)
    group by basis
{% endmacro %}
