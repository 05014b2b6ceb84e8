{#
    One row per node: its faults since it was last swapped, and the number expected at its peers' rate.
    Peers have the same cluster, platform, manufacturer, GPU count, month, and age class (under or
    over 30 days). `maybe_hardware` leaves out faults that are known not to be hardware faults.
    With `since_swap` false, the faults of earlier hardware under the same node name count too.
#}
{% macro stored_node_fault_scores() %}
    with swaps as (
        select cluster, node, max(swapped_at) as swapped_at
        from fct_node_swaps
        where since_swap and coalesce(swapped_at < to_day::date, true)
        group by cluster, node
    ),

    own_faults as (
        select fault_id, is_hardware, opens_episode, was_working
        from fct_node_failures
        inner join fct_repair_cycles using (fault_id)
        where not maybe_hardware or coalesce(is_hardware, true)
    ),

    spells as (
        select
            cluster, node, platform, manufacturer, gpus, failure_class, is_hardware, opens_episode, was_working,
            greatest(started_at, from_day::date::timestamp) as from_at,
            least(ended_at, to_day::date::timestamp) as to_at,
            own_faults.fault_id is not null and coalesce(ended_at < to_day::date, true) as failed,
            coalesce(born_at + interval 30 day, timestamp '-infinity') as grown_at,
            coalesce(ended_at > swapped_at, true) as is_current
        from fct_hardware_spells as spells
        inner join dim_nodes using (cluster, node)
        left join swaps using (cluster, node)
        left join own_faults on own_faults.fault_id = spells.fault_id
        where kind = 'node' and cluster = coalesce(only_cluster::varchar, cluster) and from_at <= to_at
    ),

    months as (
        select *, unnest(generate_series(date_trunc('month', from_at), to_at, interval 1 month)) as month_at
        from spells
    ),

    pieces as (
        select
            *,
            greatest(from_at, month_at, case when not is_young then grown_at end) as piece_from,
            least(to_at, month_at + interval 1 month, case when is_young then grown_at end) as piece_to,
            case when piece_to > piece_from then {{ seconds_between('piece_from', 'piece_to') }} / 86400 else 0 end as days,
            failed and date_trunc('month', to_at) = month_at and is_young = (to_at < grown_at) as has_fault
        from months, (values (true), (false)) as ages (is_young)
        where days > 0 or has_fault
    ),

    job_windows as (
        select cluster, observed_from::timestamp as jobs_from, observed_to::timestamp as jobs_to
        from dim_clusters
        where basis = 'allocated'
    ),

    -- Work is recorded by month, so the busy share covers the whole month, whatever the period.
    work_shares as (
        select
            cluster, node, month::timestamp as month_at,
            least(any_value(gpu_hours) * 3600 / nullif(any_value(gpus) * sum(greatest({{ seconds_between(
                'greatest(started_at, month::timestamp, jobs_from)', 'least(ended_at, month + interval 1 month, jobs_to)'
            ) }}, 0)), 0), 1) as work_share
        from mart_node_work_monthly
        inner join job_windows using (cluster)
        inner join dim_nodes using (cluster, node)
        inner join fct_hardware_spells using (cluster, node)
        where kind = 'node' and cluster = coalesce(only_cluster::varchar, cluster)
        group by cluster, node, month
    ),

    worked as (
        select
            *,
            case when jobs_from is null then 0 else greatest(
                {{ seconds_between('greatest(piece_from, jobs_from)', 'least(piece_to, jobs_to)') }} / 86400, 0
            ) end as known_days,
            known_days * coalesce(work_share, 0) as days_worked
        from pieces
        left join job_windows using (cluster)
        left join work_shares using (cluster, node, month_at)
    ),

    -- Idle nodes fail too. An idle day's weight is the cluster's idle fault rate over its busy one,
    -- shrunk towards 0.1 while there are few faults.
    idle_weights as (
        select
            cluster,
            count(*) filter (where has_fault and was_working) / nullif(sum(days_worked), 0) as rate_at_work,
            case when rate_at_work > 0 then least(
                (0.1 + count(*) filter (where has_fault and not was_working))
                    / (1 + rate_at_work * sum(known_days - days_worked)),
                1
            ) else 1 end as idle_weight,
            sum(days_worked) / nullif(sum(known_days), 0) as usual_share
        from worked
        group by cluster
    ),

    -- Outside the job records, assume the node's own busy share, or the cluster's if that is higher.
    node_shares as (
        select cluster, node, sum(days_worked) / nullif(sum(known_days), 0) as own_share from worked group by cluster, node
    ),

    -- New nodes form a peer group only if there are 10 or more. A lone one would have no peers.
    intakes as (
        select cluster, platform, manufacturer, gpus, month_at, count(distinct node) >= 10 as is_intake
        from pieces
        where is_young
        group by all
    ),

    weighted as (
        select
            worked.*,
            is_young and is_intake as is_new,
            days_worked + (days - known_days) * coalesce(greatest(own_share, usual_share), 1) as busy_days,
            busy_days + idle_weight * (days - busy_days) as exposure
        from worked
        inner join idle_weights using (cluster)
        inner join node_shares using (cluster, node)
        left join intakes on intakes.cluster = worked.cluster and intakes.month_at = worked.month_at
            and (intakes.platform, intakes.manufacturer, intakes.gpus) is not distinct from (worked.platform, worked.manufacturer, worked.gpus)
    ),

    rated as (
        select
            *,
            exposure / nullif(sum(exposure) over peers, 0) as share,
            -- Where the peers have no exposure, a fault counts as expected, so it doesn't raise the score.
            coalesce(share * sum(has_fault::int) over peers, has_fault::int) as expected,
            coalesce(share * sum((has_fault and opens_episode)::int) over peers, has_fault::int) as expected_episodes,
            coalesce(share * sum((has_fault and is_hardware is true)::int) over peers, has_fault::int) as expected_hardware
        from weighted
        window peers as (partition by cluster, platform, manufacturer, gpus, month_at, is_new)
    )

    select
        cluster,
        node,
        sum(days) as days_in_service,
        count(*) filter (where has_fault) as faults,
        sum(expected) as expected_faults,
        max(to_at) filter (where has_fault) as last_fault_at,
        list(failure_class order by to_at) filter (where has_fault) as failure_classes,
        case when sum(known_days) > 0 then sum(busy_days) end as days_worked,
        count(*) filter (where has_fault and opens_episode) as episodes,
        sum(expected_episodes) as expected_episodes,
        coalesce(sum(1 - exp(-{{ var('refail_days') }} * expected / nullif(days, 0))) filter (where has_fault), 0) as chance_repeats,
        count(*) filter (where has_fault and is_hardware) as hardware_faults,
        sum(expected_hardware) as expected_hardware_faults
    from rated
    where is_current
    group by cluster, node
    order by cluster, node
{% endmacro %}
