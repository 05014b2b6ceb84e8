{# One row per interruption, incident, job, node or GPU serial that `wanted` could name. #}
{% macro stored_things_named() %}
    select 'interruption' as kind, stops.cluster, stops.interruption_id as name
    from dim_interruption_ids as ids
    inner join fct_interruptions as stops using (interruption_id)
    where ids.known_id = lower(wanted)
    union
    select 'incident', cluster, incident_id
    from fct_interruptions
    where incident_id = lower(wanted) and incident_id != interruption_id
    union
    select 'job', cluster, job_id
    from fct_job_attempts
    where job_id = wanted
        or (attempt_id = wanted and wanted not in (select known_id from dim_interruption_ids))
    union
    select 'job', cluster, job_id from fct_interruptions where job_id = wanted
    union
    select 'job', cluster, job_id from fct_training_events where job_id = wanted
    union
    select 'node', cluster, node
    from dim_nodes
    where node in (lower(wanted), split_part(lower(wanted), '.', 1))
    union
    select 'serial', cluster, serial from dim_gpus where lower(serial) = lower(wanted)
{% endmacro %}

{# One row per interruption of a node while it held the GPU whose serial is `wanted`. #}
{% macro stored_serial_interruptions() %}
    from fct_interruptions as stops
    where exists (
        from dim_gpus as gpus
        where gpus.serial = wanted and gpus.cluster = stops.cluster and gpus.node = stops.node
            and stops.occurred_at >= gpus.valid_from
            and coalesce(stops.occurred_at < gpus.valid_to, true)
    )
{% endmacro %}

{#
    One row per record, oldest first: the evidence for `interruption_ids`, and the period's events
    of `wanted` where `of_kind` is job, node or serial.
#}
{% macro stored_timeline() %}
    {%- set columns = 'occurred_at, kind, node, message, lines, source_id, source_line' %}
    with own (cluster, {{ columns }}) as (
        from ({{ events_of_job() }}) where of_kind = 'job'
        union all
        from ({{ events_of_node() }}) where of_kind = 'node'
        union all
        from ({{ events_of_serial() }}) where of_kind = 'serial'
    ),

    records as (
        select {{ columns }}, case role when 'cause' then 0 when 'victim' then 1 else 2 end as turn
        from fct_evidence
        where interruption_id in (select unnest(interruption_ids::varchar[]))
        union all
        select {{ columns }}, 3
        from own
        where {{ in_chosen_cluster('own') }} and {{ in_chosen_period('occurred_at') }}
    ),

    -- A record can be evidence for several interruptions, and an event of the subject too.
    once as (
        from records
        qualify row_number() over (
            partition by occurred_at, node, source_id, source_line, if(
                kind in (
                    'fault', 'fault_record', 'error_line', 'bmc_event', 'link_event', 'telemetry'
                ),
                '',
                message
            )
            order by turn
        ) = 1
    )

    select
        once.occurred_at, once.kind, once.node, once.message,
        once.lines::bigint as lines,
        sources.path,
        once.source_line as line,
        once.source_id
    from once
    left join dim_sources as sources using (source_id)
    order by once.occurred_at, once.turn, sources.path, once.source_line, once.message
{% endmacro %}

{# These three give the columns of `own` above, by position. #}
{% macro events_of_job() %}
    select
        cluster, started_at, 'job_record', null::varchar,
        'job ' || job_id || ', attempt ' || attempt || ', started'
            || coalesce(' on ' || gpus || ' GPU(s)', ''),
        1, source_id, source_line
    from fct_job_attempts
    where job_id = wanted and started_at is not null
    union all
    select
        cluster, ended_at, 'job_record', failed_node,
        'job ' || job_id || ', attempt ' || attempt || ', ended as ' || state,
        1, source_id, source_line
    from fct_job_attempts
    where job_id = wanted and ended_at is not null
    union all
    select
        errors.cluster, min(errors.occurred_at), 'error_line', errors.node,
        'Xid ' || errors.code || ', an error of the application: '
            || min_by(errors.message, errors.occurred_at),
        sum(errors.repeats),
        min_by(errors.source_id, errors.occurred_at),
        min_by(errors.source_line, errors.occurred_at)
    from fct_gpu_errors as errors
    inner join fct_attempt_nodes as held using (cluster, node)
    where held.job_id = wanted and errors.is_application
        and errors.occurred_at between held.held_from and held.held_to
    group by errors.cluster, held.attempt_id, errors.node, errors.code
    union all
    select
        cluster, if(event = 'watchdog_timeout', ended_at, started_at), 'training_event', null,
        replace(event, '_', ' ')
            || coalesce(' of step ' || case when event = 'restore' then step end, '')
            || coalesce(': ' || detail, ''),
        1, source_id, source_line
    from fct_training_events
    where job_id = wanted and event not in ('step', 'checkpoint')
{% endmacro %}

{% macro events_of_node() %}
    select
        cluster, started_at, 'fault', node,
        failure_class || if(is_job_killing or source_id is null, '', ', harmless to jobs')
            || coalesce(': ' || description, ''),
        1, source_id, source_line
    from fct_faults
    where node = wanted
    union all
    select
        cluster, started_at, 'outage', node, if(planned, 'planned outage began', 'outage began'),
        1, null, null
    from fct_node_outages
    where node = wanted
    union all
    select cluster, ended_at, 'outage', node, 'back in service', 1, null, null
    from fct_node_outages
    where node = wanted and ended_at is not null and not end_is_unknown
    union all
    select
        cluster, repaired_at, 'repair', node,
        part || coalesce(', out ' || serial_out, '') || coalesce(', in ' || serial_in, '')
            || coalesce(': ' || reason, ''),
        1, source_id, source_line
    from fct_repairs
    where node = wanted
    union all
    select cluster, valid_from, 'firmware', node, component || ' ' || version, 1, null, null
    from fct_firmware_history
    where node = wanted
{% endmacro %}

{% macro events_of_serial() %}
    select cluster, valid_from, 'part', node, 'first seen here', 1, null::varchar, null::bigint
    from dim_gpus
    where serial = wanted
    union
    select cluster, valid_to, 'part', node, 'gone from here', 1, null, null
    from dim_gpus
    where serial = wanted and valid_to is not null
    union
    select
        held.cluster, held.held_from, 'job_record', held.node,
        'job ' || held.job_id || ', attempt ' || held.attempt || ', started',
        1, null, null
    from fct_attempt_nodes as held
    inner join dim_gpus as gpus using (cluster, node)
    where gpus.serial = wanted
        and held.held_to > gpus.valid_from and coalesce(held.held_from < gpus.valid_to, true)
{% endmacro %}
