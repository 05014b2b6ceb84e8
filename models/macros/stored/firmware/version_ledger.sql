{#
    One row per incident and node that may have caused it. Each incident's shares add up to 1.
    A job can outlive the fault that ends it, so `began_at` is when the fault or its outage began.
#}
{% macro stored_incident_shares() %}
    with shares as (
        select
            stops.cluster,
            incident_id,
            suspects.node,
            min(min(occurred_at)) over of_incident as occurred_at,
            min(stops.failure_class) as failure_class,
            min(fault_id) as fault_id,
            1 / count(*) over of_incident as share,
            min(least(occurred_at, faults.started_at)) as began_at
        from fct_interruptions as stops
        left join fct_interruption_nodes as suspects using (interruption_id)
        left join fct_faults as faults using (fault_id)
        where is_counted
        group by stops.cluster, incident_id, suspects.node
        window of_incident as (partition by stops.cluster, incident_id)
    )

    select shares.* replace (least(began_at, min(failed_at)) as began_at)
    from shares
    left join fct_node_failures as failures
        on failures.cluster = shares.cluster and failures.node = shares.node
        and (failures.incident_id = shares.incident_id or began_at between failed_at and failures.ended_at)
    group by shares.cluster, shares.incident_id, shares.node, occurred_at, shares.failure_class, shares.fault_id, share, began_at
{% endmacro %}

{#
    One row per part swapped, but for recalls and other planned swaps. It is charged to the version under
    which its node went down, not the one it came back with.
#}
{% macro stored_replacements() %}
    select repairs.cluster, repairs.node, coalesce(faults.started_at, repaired_at) as began_at
    from fct_repairs as repairs
    left join fct_faults as faults using (fault_id)
    where {{ uses_up_a_part('repairs') }} and repairs.planned is not true
{% endmacro %}

{#
    One row per unplanned outage, and per incident that names a node but did not take it down. A fault
    that stopped a job before its node was drained is one row, from the earlier time.
#}
{% macro stored_node_faults() %}
    with named as (
        select cluster, node, incident_id, min(began_at) as began_at, min(occurred_at) as occurred_at
        from incident_shares()
        semi join (from fct_incidents where not is_shared) using (cluster, incident_id)
        where share = 1 and node is not null
        group by all
    )

    select
        cluster, node, least(failed_at, case when is_own_fault then began_at end) as failed_at, ended_at,
        incident_id, is_shared, is_own_fault,
        component != 'node' or owner = 'facility' and is_shared as is_external
    from fct_node_failures
    left join dim_failure_classes using (failure_class)
    left join named using (cluster, node, incident_id)
    union all
    select named.cluster, named.node, began_at, occurred_at, named.incident_id, false, true, false
    from named
    anti join fct_node_failures as failures
        on failures.cluster = named.cluster and failures.node = named.node
        and (failures.incident_id = named.incident_id or failed_at = began_at)
{% endmacro %}

{#
    One row per node of a cluster and platform that has had both versions, with the node's own faults
    in each half of the days before the rollout reached that platform.
#}
{% macro stored_fault_history() %}
    with faults as (
        select cluster, node, failed_at as started_at from node_faults() where is_own_fault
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
        -- A newer node has had less time to fail, and in its first weeks its rate falls fast.
        case
            when in_service_from > greatest(history_from, rollout_at - interval 56 day)
                then 1000 + floor(epoch(in_service_from - rollout_at) / 86400 / 7)
            else greatest(ceil(epoch(in_service_from - history_from) / 86400 / 30), 0)
        end::bigint as cohort,
        count(*) filter (where started_at >= history_from and started_at < halfway_at) as early_faults,
        count(*) filter (where started_at >= halfway_at and started_at < rollout_at) as late_faults
    from dim_nodes as nodes
    inner join histories
        on histories.cluster = nodes.cluster and histories.platform is not distinct from nodes.platform
    left join faults on faults.cluster = nodes.cluster and faults.node = nodes.node
    group by all
{% endmacro %}

{#
    One row per node, version and day of exposure, plus one per share of an incident and per swap.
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
    Intersects `labelled_spans`, a table of spans by node, with fct_exposure, and keeps its `label`.
    Grouping by a small label is far quicker than joining the rows to their nodes again.
#}
{% macro stored_exposure_of() %}
    select
        cluster,
        node,
        label,
        if(kind = 'down', -gpus, gpus) as gpus,
        greatest(spans.started_at, exposure.started_at) as from_at,
        least(spans.ended_at, exposure.ended_at) as to_at
    from ({{ labelled_spans_in_period() }}) as spans
    inner join fct_exposure as exposure using (cluster, node)
    where (kind = 'allocated' and basis = 'allocated' or kind in ('installed', 'down') and basis = 'in_service')
        and exposure.is_counted and from_at < to_at
{% endmacro %}

{% macro labelled_spans_in_period() %}
    select
        spans.* replace (greatest(started_at, from_at) as started_at, least(ended_at, to_at) as ended_at),
        basis
    from query_table(labelled_spans) as spans
    inner join ({{ clusters_in_period() }}) as clusters using (cluster)
    where greatest(spans.started_at, from_at) < least(spans.ended_at, to_at)
{% endmacro %}

{# Like version_ledger, for any table of labelled spans. #}
{% macro stored_ledger_of() %}
    with spans as ({{ labelled_spans_in_period() }}),

    exposed as ({{ stored_exposure_of() }}),

    days as (
        select *, unnest(range(from_at::date::timestamp, to_at, interval 1 day)) as midnight from exposed
    ),

    events as (
        select cluster, node, began_at as occurred_at, 'incidents' as measure, failure_class, share as amount
        from incident_shares()
        union all
        select cluster, node, began_at, 'replacements', null, 1 from ({{ stored_replacements() }})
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

{#
    One row per node, day and kind of error that often comes before a fault. A counter has a row
    for each day on which it was read, and a log only for days with such an Xid.
#}
{% macro stored_precursors() %}
    with counters as (
        select
            cluster, node, day,
            if(family = 'ecc', 'correctable_ecc', 'link_recoveries') as signal,
            -- A lifetime counter drops when it is cleared or the board is swapped.
            sum(increase) filter (resets = 0 or metric not like '%aggregate') as errors
        from fct_telemetry_daily
        where kind = 'counter' and cluster = coalesce(only_cluster::varchar, cluster)
            and (family = 'ecc' and contains(metric, '_correctable') or contains(metric, 'recover'))
        -- Metrics overlap, as do a GPU's total and its links, so they are not added up.
        group by cluster, node, day, signal, metric, link is null
    )

    select cluster, node, day, signal, max(errors)::double as errors
    from counters
    where errors is not null
    group by all
    union all
    select cluster, node, occurred_at::date, 'non_fatal_xids', sum(repeats)::double
    from fct_gpu_errors
    where not (kills_job or is_application or is_injected or is_victim) and occurred_at is not null
        and (failure_class is not null or not is_follow_on) and cluster = coalesce(only_cluster::varchar, cluster)
    group by all
{% endmacro %}
