{# One row per incident and node that may have caused it. Each incident's shares add up to 1. #}
{% macro stored_incident_shares() %}
    select
        stops.cluster,
        incident_id,
        suspects.node,
        min(min(occurred_at)) over of_incident as occurred_at,
        min(failure_class) as failure_class,
        min(fault_id) as fault_id,
        1 / count(*) over of_incident as share
    from fct_interruptions as stops
    left join fct_interruption_nodes as suspects using (interruption_id)
    where is_counted
    group by stops.cluster, incident_id, suspects.node
    window of_incident as (partition by stops.cluster, incident_id)
{% endmacro %}

{#
    One row per node of a cluster and platform that has had both versions, with the node's own faults
    in each half of the days before the rollout reached that platform.
#}
{% macro stored_fault_history() %}
    with faults as (
        select cluster, node, started_at from fct_faults where node is not null and {{ is_recorded_fault() }}
        union all
        select cluster, node, occurred_at from incident_shares() where fault_id is null and share = 1
    ),

    arrivals as (
        select cluster, platform, is_candidate, min(started_at) as arrived_at
        from version_spans(subject, baseline, candidate, only_cluster)
        inner join dim_nodes using (cluster, node)
        group by all
    ),

    rollouts as (
        select cluster, platform, max(greatest(arrived_at, from_day::timestamp)) as rollout_at
        from arrivals
        group by cluster, platform
        having count(*) = 2
    ),

    histories as (
        select
            rollouts.*,
            greatest(
                rollout_at - to_days(history_days::int),
                least(observed_from::timestamp, first_fault_at, rollout_at)
            ) as history_from,
            make_timestamp((epoch_us(history_from) + epoch_us(rollout_at)) // 2) as halfway_at
        from rollouts
        inner join dim_clusters using (cluster)
        left join (select cluster, min(started_at) as first_fault_at from faults group by all) using (cluster)
    )

    select
        nodes.cluster,
        nodes.node,
        nodes.platform,
        coalesce(rack, domain) as rack,
        history_from,
        rollout_at,
        -- A newer node is younger, and has had less time to fail.
        greatest(ceil(epoch(in_service_from - history_from) / 86400 / 30), 0)::bigint as cohort,
        count(*) filter (where started_at >= history_from and started_at < halfway_at) as early_faults,
        count(*) filter (where started_at >= halfway_at and started_at < rollout_at) as late_faults
    from dim_nodes as nodes
    inner join histories
        on histories.cluster = nodes.cluster and histories.platform is not distinct from nodes.platform
    left join faults on faults.cluster = nodes.cluster and faults.node = nodes.node
    group by all
{% endmacro %}

{#
    One row per node, version and day with exposure, per incident's share and per replacement.
    GPU-hours are on the cluster's basis, so those of an outage are negative.
#}
{% macro stored_version_ledger() %}
    with labelled as (
        select *, (device, is_candidate) as label from version_spans(subject, baseline, candidate, only_cluster)
    )

    select cluster, node, label[1] as device, label[2] as is_candidate, * exclude (cluster, node, label)
    from ledger_of('labelled', from_day, to_day, only_cluster)
{% endmacro %}

{#
    The same for any table of nodes' spans, whose `label` each row takes. To group by a small label
    is far quicker than to join the rows to their nodes again.
#}
{% macro stored_ledger_of() %}
    with clusters as (
        {{ clusters_in_period() }}
    ),

    spans as (
        select
            spans.* replace (greatest(started_at, from_at) as started_at, least(ended_at, to_at) as ended_at),
            basis
        from query_table(labelled_spans) as spans
        inner join clusters using (cluster)
        where greatest(spans.started_at, from_at) < least(spans.ended_at, to_at)
    ),

    exposed as (
        select
            cluster,
            node,
            label,
            if(kind = 'down', -gpus, gpus) as gpus,
            greatest(spans.started_at, exposure.started_at) as from_at,
            least(spans.ended_at, exposure.ended_at) as to_at
        from spans
        inner join fct_exposure as exposure using (cluster, node)
        where (kind = 'allocated' and basis = 'allocated' or kind in ('installed', 'down') and basis = 'in_service')
            and from_at < to_at
    ),

    days as (
        select *, unnest(range(from_at::date::timestamp, to_at, interval 1 day)) as midnight from exposed
    ),

    events as (
        select cluster, node, occurred_at, 'incidents' as measure, failure_class, share as amount
        from incident_shares()
        union all
        -- A part is charged to the version under which its node went down, not the one it came back with.
        select
            repairs.cluster,
            repairs.node,
            coalesce(faults.started_at, repaired_at),
            'replacements',
            null,
            1
        from fct_repairs as repairs
        left join fct_faults as faults using (fault_id)
        where coalesce(serial_in != serial_out, true)
    )

    select
        cluster,
        node,
        label,
        midnight::date as day,
        'gpu_hours' as measure,
        null::varchar as failure_class,
        greatest(from_at, midnight) as started_at,
        least(to_at, midnight + interval 1 day) as ended_at,
        gpus * (epoch_us(ended_at) - epoch_us(started_at)) / 3.6e9 as amount
    from days
    union all
    select cluster, node, label, occurred_at::date, measure, failure_class, null, null, amount
    from events
    inner join spans using (cluster, node)
    where occurred_at >= started_at and occurred_at < ended_at
{% endmacro %}
