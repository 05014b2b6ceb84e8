"""The rows of a supplier's pack. No query here selects a user, a job or an account."""

from fleetgauge.analytics.recorded_faults import RECORDED_FAULTS

_THEIRS = f"""
    with their_nodes as (
        select distinct cluster, node from dim_node_attributes
        where attribute = $column and lower(value) = lower($supplier)
            and coalesce(cluster = $cluster::varchar, true)
    ),
    period as (
        select coalesce($from_day::timestamp, '-infinity') as from_at,
            coalesce($to_day::timestamp, 'infinity') as to_at
    ),
    their_repairs as (
        from fct_repairs as repairs
        where coalesce(repairs.cluster = $cluster::varchar, true) and coalesce(
            lower(supplier) = lower($supplier),
            (repairs.cluster, repairs.node) in (select (cluster, node) from their_nodes)
        )
    ),
    counted as (select unnest($counted::varchar[]) as fault_id),
    their_faults as (
        select faults.*, fault_id in (from counted) as in_rate
        from {RECORDED_FAULTS} as faults, period
        where started_at >= from_at and started_at < to_at and (
            fault_id in (from counted)
            or list_contains($classes::varchar[], failure_class) and (
                (cluster, node) in (select (cluster, node) from their_nodes)
                or fault_id in (select fault_id from their_repairs)
            )
        )
    )
"""

FAULTS = f"""{_THEIRS},
    costs as (
        select fault_id, count(*) as interruptions, count(gpu_hours_lost) as costed_interruptions,
            sum(gpu_hours_lost) as gpu_hours_lost
        from fct_interruptions
        -- An override may have given the interruption to another owner.
        where is_counted and list_contains($classes::varchar[], failure_class)
        group by fault_id
    ),
    logged as (
        select fault_id, arg_min(serial, occurred_at) as serial from fct_gpu_errors
        where not coalesce(is_victim, false) group by fault_id
    ),
    removed as (
        select fault_id, string_agg(distinct serial_out, ' ' order by serial_out) as serial
        from their_repairs where serial_out is distinct from serial_in group by fault_id
    )
    select
        fault_id, cluster, node, gpu, pci_address,
        coalesce(logged.serial, (
            select max(serial) from dim_gpus g
            where (g.cluster, g.node, g.gpu) = (f.cluster, f.node, f.gpu)
                and (is_first_in_slot or valid_from <= started_at)
                and coalesce(started_at <= g.last_seen_at or valid_to is null, false)
        )) as gpu_serial,
        removed.serial as serials_removed,
        started_at, ended_at, failure_class, root_error, description, in_rate,
        coalesce(interruptions, 0) as interruptions,
        coalesce(costed_interruptions, 0) as costed_interruptions, gpu_hours_lost
    from their_faults as f
    left join costs using (fault_id)
    left join logged using (fault_id)
    left join removed using (fault_id)
    order by started_at, fault_id
"""

RETURNS = f"""{_THEIRS}
    select cluster, node, part, serial_out, serial_in, repaired_at, rma, outcome, reason, fault_id
    from their_repairs, period
    where repaired_at >= from_at and repaired_at < to_at
        and (serial_out is distinct from serial_in or rma is not null)
    order by repaired_at, repair_id
"""

EVIDENCE = f"""{_THEIRS},
    -- The records of the hardware, and none of the job's own.
    attributed as (
        select distinct fault_id, kind, role, e.occurred_at, e.node, message, lines, e.source_id,
            e.source_line
        from fct_evidence as e inner join fct_interruptions using (interruption_id)
        where role in ('cause', 'victim') and fault_id in (select fault_id from their_faults)
    ),
    -- A fault that met no job has no interruption, but has its records.
    own as (
        select fault_id, 'fault_record' as kind, 'cause' as role, started_at as occurred_at, node,
            coalesce(description, source_class) as message, 1 as lines, source_id, source_line
        from their_faults where is_listed
        union all
        select fault_id, 'error_line', if(is_victim, 'victim', 'cause'), occurred_at, node,
            concat_ws(': ', if(kind = 'sxid', 'SXid ', 'Xid ') || code, message),
            (sum(repeats) over alike)::bigint, source_id, source_line
        from fct_gpu_errors where fault_id in (select fault_id from their_faults)
        window alike as (partition by fault_id, node, pci_address, kind, code)
        qualify row_number() over (alike order by occurred_at, source_id, source_line) = 1
    ),
    lines as (
        from attributed union all from own where fault_id not in (select fault_id from attributed)
    )
    select fault_id, kind, role, occurred_at, node, message, lines,
        parse_filename(path) as file, source_line
    from lines left join dim_sources using (source_id)
    order by occurred_at, fault_id, kind, file, source_line
"""

FREE_TEXT = ("description", "reason", "outcome", "message", "file")
"""The columns in which a name could stand."""
