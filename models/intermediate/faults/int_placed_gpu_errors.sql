-- One row per Xid line, SXid headline, or GPU lost with no Xid.
{{ config(meta={'published_as': 'fct_gpu_errors'}) }}

with errors as (
    select * from {{ ref('int_gpu_errors') }}
),

slots as (
    select
        cluster,
        node,
        pci_address,
        gpu_uuid,
        serial,
        -- The driver names a GPU just before its first Xid, which another log may stamp a little earlier.
        case when not is_first_in_slot then {{ add_seconds('valid_from', -var('log_skew_seconds')) }} end as from_at,
        {{ add_seconds('valid_to', -var('log_skew_seconds')) }} as to_at,
        count(*) over (partition by cluster, node, pci_address) = 1 as is_only_one
    from {{ ref('int_gpus') }}
)

select
    errors.error_id,
    errors.cluster,
    errors.node,
    errors.occurred_at,
    errors.uptime_s,
    errors.kind,
    errors.code,
    errors.repeats,
    errors.pci_address,
    slots.gpu_uuid,
    slots.serial,
    errors.gpu_instance,
    errors.compute_instance,
    errors.pid,
    errors.process,
    errors.unit,
    errors.severity,
    errors.link,
    errors.sub_code,
    errors.caused_by_code,
    errors.is_injected,
    errors.is_application,
    errors.is_follow_on,
    errors.kills_job,
    errors.failure_class,
    episodes.fault_id,
    coalesce(
        episodes.is_victim or (
            errors.kind = 'xid' and errors.is_follow_on and errors.failure_class = 'nvlink'
            and errors.pci_address != episodes.pci_address
        ),
        false
    ) as is_victim,
    errors.description,
    errors.vendor_action,
    errors.message,
    errors.log,
    errors.source_id,
    errors.source_line
from errors
left join slots
    on slots.cluster = errors.cluster and slots.node = errors.node and slots.pci_address = errors.pci_address
    and case
        when errors.occurred_at is null then slots.is_only_one
        else coalesce(errors.occurred_at >= slots.from_at, true) and coalesce(errors.occurred_at < slots.to_at, true)
    end
left join {{ ref('int_episode_faults') }} as episodes
    on episodes.cluster = errors.cluster and episodes.node = errors.node
    and errors.occurred_at >= episodes.started_at and errors.occurred_at <= episodes.ended_at
    and not errors.is_application and not errors.is_injected
