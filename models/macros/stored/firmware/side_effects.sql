{#
    What a comparison of two versions looks at besides incidents.

    `span_table` names a table of the nodes' spans on either version, with cluster, node, device,
    is_candidate and `start`, in seconds since 1970. `node_table` names one of cluster, node and id.
#}

{#
    One row per attempt that ran wholly on one of the versions, with its speed since `steps_from`.
    A job runs at its slowest node's pace, so one that spans both tells of neither. Attempts of one
    `kind` can be compared.
#}
{% macro stored_version_speeds() %}
    with steps as (
        select
            attempt_id,
            tflops_per_gpu,
            coalesce(
                step_s,
                epoch(ended_at - started_at) / coalesce(steps, 1),
                epoch(lead(started_at) over in_order - started_at)
                    / nullif(lead(step) over in_order - step, 0)
            ) as seconds
        from fct_training_events
        where event = 'step' and attempt_id is not null and started_at >= steps_from::timestamp
            and started_at < coalesce(to_day::timestamp, 'infinity')
        window in_order as (partition by attempt_id order by started_at)
    ),

    speeds as (
        select
            attempt_id,
            median(tflops_per_gpu) filter (tflops_per_gpu > 0) as tflops,
            coalesce(tflops, 1 / median(seconds) filter (seconds > 0)) as speed
        from steps
        group by attempt_id
    ),

    software as (
        select attempt_id, version from fct_attempt_versions where component = 'software'
    )

    select
        hash(
            attempts.cluster, coalesce(attempts.job_name, attempts.run_id), attempts.gpus,
            min(nodes.platform), min(software.version), speeds.tflops is null
        ) as kind,
        min(attempts.started_at)::date as day,
        bool_and(spans.is_candidate) as is_candidate,
        ln(speeds.speed) as log_speed
    from speeds
    inner join fct_job_attempts as attempts using (attempt_id)
    left join software using (attempt_id)
    inner join fct_attempt_nodes as held using (attempt_id)
    left join dim_nodes as nodes on nodes.cluster = held.cluster and nodes.node = held.node
    left join version_spans(subject, baseline, candidate, only_cluster) as spans
        on spans.cluster = held.cluster and spans.node = held.node
        and spans.started_at <= attempts.started_at
        and if(year(spans.ended_at) < 9999, spans.seen_until, spans.ended_at)
            >= attempts.counted_until
    where speeds.speed is not null
    group by
        speeds.attempt_id, speeds.tflops, speeds.speed,
        attempts.cluster, attempts.job_name, attempts.run_id, attempts.gpus
    having count(spans.is_candidate) = count(*) and count(distinct spans.is_candidate) = 1
{% endmacro %}

{#
    One row per other component or change that half or more of the nodes upgraded since `rollout_s`
    had within a day of their upgrade.
#}
{% macro stored_changed_together() %}
    with upgrades as (
        select cluster, node, min(device) as device, min(start) as upgraded_s
        from query_table(span_table)
        where is_candidate and start >= rollout_s
        group by all
    ),

    others as (
        select cluster, node, component as name, valid_from as changed_at
        from fct_firmware_history
        where previous_version is not null
        union all
        select cluster, node, name, started_at from fct_change_nodes
    )

    select
        others.name,
        count(distinct (upgrades.cluster, upgrades.node)) / (select count(*) from upgrades) as share
    from upgrades
    inner join others on others.cluster = upgrades.cluster and others.node = upgrades.device
    where lower(others.name) != lower(subject)
        and abs(epoch(others.changed_at) - upgrades.upgraded_s) <= 86400
    group by others.name
    having share >= 0.5
    order by others.name
{% endmacro %}

{#
    One row per other upgrade of the same nodes, and whether a fault followed within `boot_hours`.
    Left out are those within a day of this subject's, and those of a node that was down already.
#}
{% macro stored_other_upgrades() %}
    with upgrades as (
        select distinct
            history.cluster, history.node, history.valid_from,
            coalesce(history.started_at, history.valid_from) as began_at
        from fct_firmware_history as history
        semi join query_table(node_table) using (cluster, node)
        anti join query_table(span_table) as own
            on own.cluster = history.cluster and own.node = history.node
            and abs(own.start - epoch(history.valid_from)) <= 86400
        where history.basis = 'installed' and history.previous_version is not null
            and history.valid_from < coalesce(to_day::timestamp, 'infinity')
    )

    select
        upgrades.cluster, upgrades.node, upgrades.began_at,
        coalesce(bool_or(failures.failed_at > upgrades.began_at), false) as has_failed
    from upgrades
    left join fct_node_failures as failures
        on failures.cluster = upgrades.cluster and failures.node = upgrades.node
        and failures.component = 'node'
        and failures.failed_at <= upgrades.valid_from + to_hours(boot_hours::int)
        and coalesce(failures.ended_at + interval 1 day >= upgrades.began_at, true)
    group by upgrades.cluster, upgrades.node, upgrades.began_at
    having coalesce(bool_and(failures.failed_at > upgrades.began_at), true)
{% endmacro %}

{#
    One row per kind of precursor, day, unit and side, with its node-days and errors. A stratum has
    like nodes on one day that had about as many errors between `first_read_day` and the rollout.

    `stay_table` names a table of the nodes' whole days on a version, counted from 1970: id,
    first_day, end_day, rollout_day, is_candidate, peers and unit.
#}
{% macro stored_precursor_cells() %}
    with stays as (from query_table(stay_table)),

    nodes as (from query_table(node_table)),

    kernel_logs as (from fct_log_coverage where log = 'kernel'),

    known as materialized (
        select nodes.id, found.signal, found.day - date '1970-01-01' as day, found.errors
        from precursors(only_cluster) as found
        inner join nodes using (cluster, node)
        where found.day >= first_read_day::date
    ),

    -- A storm on one node is capped at the 95th percentile of the days that have errors.
    caps as (
        select signal, quantile_disc(errors, 0.95) as cap from known where errors > 0 group by all
    ),

    -- A log has no line on a day without errors, so those days are filled in.
    logged_days as (
        select id, unnest(range(first_day, end_day)) as day
        from stays
        where exists (from caps where signal = 'non_fatal_xids') and id in (
            select id from nodes semi join kernel_logs using (cluster, node)
            union all
            select id from nodes where cluster not in (select cluster from kernel_logs)
        )
    ),

    watched as (
        select id, signal, day, errors from known where signal != 'non_fatal_xids'
        union all
        select logged_days.id, 'non_fatal_xids', logged_days.day, coalesce(xids.errors, 0)
        from logged_days
        left join (from known where signal = 'non_fatal_xids') as xids using (id, day)
    ),

    starts as (select id, min(rollout_day) as rollout_day from stays group by id),

    earlier as (
        select
            known.id, known.signal,
            floor(log2(1 + sum(least(known.errors, caps.cap)) / caps.cap * 4)) as level
        from known
        inner join caps using (signal)
        inner join starts using (id)
        where known.day < starts.rollout_day
        group by known.id, known.signal, caps.cap
    ),

    cells as (
        select
            watched.signal, stays.peers,
            coalesce(earlier.level, 0) as level,
            watched.day, stays.unit, stays.is_candidate,
            count(*)::double as node_days,
            sum(least(watched.errors, caps.cap)) as errors
        from watched
        inner join caps using (signal)
        inner join stays
            on stays.id = watched.id
            and watched.day >= stays.first_day and watched.day < stays.end_day
        left join earlier on earlier.id = watched.id and earlier.signal = watched.signal
        group by all
    )

    select *, dense_rank() over (partition by signal order by peers, level, day) as stratum
    from cells
{% endmacro %}
