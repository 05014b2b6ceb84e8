{#
    The rows of a supplier's pack. They leave the site, so none has a user, a job or an account.

    `supplier_name` is the supplier, and `named_by` the inventory's column that names it.
    `classes` are the failure classes to put to it, and `rated_faults` the ids in its failure rate.
#}

{# One row per node of the supplier. #}
{% macro stored_supplier_nodes() %}
    select distinct cluster, node
    from dim_node_attributes as stated
    where attribute = named_by and lower(value) = lower(supplier_name)
        and {{ in_chosen_cluster('stated') }}
{% endmacro %}

{# One row per repair that names the supplier, or names none and is of one of its nodes. #}
{% macro stored_supplier_repairs() %}
    from fct_repairs as repairs
    where {{ in_chosen_cluster('repairs') }} and coalesce(
        lower(repairs.supplier) = lower(supplier_name),
        {{ is_suppliers_node('repairs') }}
    )
{% endmacro %}

{# One row per part that was taken out in the period, or has a return number. #}
{% macro stored_supplier_returns() %}
    select cluster, node, part, serial_out, serial_in, repaired_at, rma, outcome, reason, fault_id
    from supplier_repairs(supplier_name, named_by, only_cluster)
    where repaired_at is not null and {{ in_chosen_period('repaired_at') }}
        and (serial_out is distinct from serial_in or rma is not null)
    order by repaired_at, repair_id
{% endmacro %}

{# One row per fault to put to the supplier, with the GPU's serial and what the fault cost. #}
{% macro stored_supplier_faults() %}
    with {{ suppliers_faults() }},

    costs as (
        select
            fault_id,
            count(*) as interruptions,
            count(gpu_hours_lost) as costed_interruptions,
            sum(gpu_hours_lost) as gpu_hours_lost
        from fct_interruptions
        -- An override may have given the interruption to another owner.
        where is_counted and list_contains(classes::varchar[], failure_class)
        group by fault_id
    ),

    logged as (
        select fault_id, arg_min(serial, occurred_at) as serial
        from fct_gpu_errors
        where not coalesce(is_victim, false)
        group by fault_id
    ),

    removed as (
        select fault_id, string_agg(distinct serial_out, ' ' order by serial_out) as serials
        from repairs
        where serial_out is distinct from serial_in
        group by fault_id
    )

    select
        faults.fault_id, faults.cluster, faults.node, faults.gpu, faults.pci_address,
        coalesce(logged.serial, (
            select max(gpus.serial)
            from dim_gpus as gpus
            where (gpus.cluster, gpus.node, gpus.gpu) = (faults.cluster, faults.node, faults.gpu)
                and (gpus.is_first_in_slot or gpus.valid_from <= faults.started_at)
                and coalesce(faults.started_at <= gpus.last_seen_at or gpus.valid_to is null, false)
        )) as gpu_serial,
        removed.serials as serials_removed,
        faults.started_at, faults.ended_at, faults.failure_class, faults.root_error,
        faults.description, faults.in_rate,
        coalesce(costs.interruptions, 0) as interruptions,
        coalesce(costs.costed_interruptions, 0) as costed_interruptions,
        costs.gpu_hours_lost
    from faults
    left join costs using (fault_id)
    left join logged using (fault_id)
    left join removed using (fault_id)
    order by faults.started_at, faults.fault_id
{% endmacro %}

{# One row per record of the hardware behind those faults. A job's own records are left out. #}
{% macro stored_supplier_evidence() %}
    with {{ suppliers_faults() }},

    attributed as (
        select distinct
            stops.fault_id, evidence.kind, evidence.role, evidence.occurred_at, evidence.node,
            evidence.message, evidence.lines, evidence.source_id, evidence.source_line
        from fct_evidence as evidence
        inner join fct_interruptions as stops using (interruption_id)
        where evidence.role in ('cause', 'victim')
            and stops.fault_id in (select fault_id from faults)
    ),

    -- A fault that met no job has no interruption, but has its records.
    own as (
        select
            fault_id, 'fault_record' as kind, 'cause' as role, started_at as occurred_at, node,
            coalesce(description, source_class) as message, 1 as lines, source_id, source_line
        from faults
        where is_listed
        union all
        select
            fault_id, 'error_line', if(is_victim, 'victim', 'cause'), occurred_at, node,
            concat_ws(': ', if(kind = 'sxid', 'SXid ', 'Xid ') || code, message),
            (sum(repeats) over alike)::bigint, source_id, source_line
        from fct_gpu_errors
        where fault_id in (select fault_id from faults)
        window alike as (partition by fault_id, node, pci_address, kind, code)
        qualify row_number() over (alike order by occurred_at, source_id, source_line) = 1
    ),

    records as (
        from attributed
        union all
        from own where fault_id not in (select fault_id from attributed)
    )

    select
        records.fault_id, records.kind, records.role, records.occurred_at, records.node,
        records.message, records.lines,
        parse_filename(sources.path) as file,
        records.source_line
    from records
    left join dim_sources as sources using (source_id)
    order by records.occurred_at, records.fault_id, records.kind, file, records.source_line
{% endmacro %}

{# The steps `repairs` and `faults`: those in the rate, and others of its nodes or its repairs. #}
{% macro suppliers_faults() -%}
    repairs as (from supplier_repairs(supplier_name, named_by, only_cluster)),

    rated as (select unnest(rated_faults::varchar[]) as fault_id),

    faults as (
        select *, fault_id in (from rated) as in_rate
        from recorded_faults() as faults
        where started_at is not null and {{ in_chosen_period('started_at') }} and (
            fault_id in (from rated)
            or list_contains(classes::varchar[], failure_class) and (
                {{ is_suppliers_node('faults') }} or fault_id in (select fault_id from repairs)
            )
        )
    )
{%- endmacro %}

{% macro is_suppliers_node(relation) -%}
    ({{ relation }}.cluster, {{ relation }}.node)
        in (select (cluster, node) from supplier_nodes(supplier_name, named_by, only_cluster))
{%- endmacro %}
