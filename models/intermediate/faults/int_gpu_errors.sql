-- One row per GPU or NVSwitch error, from the best log that has it, with what its code means.
{% set mirror_s = var('related_error_seconds') %}
{% set details = {
    'uptime_s': 'double', 'pci_address': 'string', 'gpu_instance': 'bigint', 'compute_instance': 'bigint',
    'pid': 'bigint', 'process': 'string', 'unit': 'string', 'link': 'bigint', 'sub_code': 'bigint',
    'is_injected': 'boolean', 'caused_by_code': 'bigint',
} %}

with logged as (
    select
        {{ stable_id(['source_id', 'source_line']) }} as error_id,
        cluster, node, occurred_at, log, case log when 'kernel' then 1 else 2 end as precedence, kind, code,
        severity, repeats, message, source_id, source_line, {{ details | join(', ') }}
    from {{ ref('int_deduped_gpu_errors') }}
    union all
    select
        bmc_event_id, cluster, node, occurred_at, 'bmc', 3, category, code,
        case
            when message like '%Non-fatal%' or message like '%Nonfatal%' then 'nonfatal'
            when message like '%Fatal%' then 'fatal'
        end, 1, message, source_id, source_line
        {%- for name, type in details.items() %},
        {% if name == 'is_injected' %}message like '% XC_ i1 %'{% else %}null::{{ type }}{% endif %}
        {%- endfor %}
    from {{ ref('int_deduped_bmc_events') }}
    -- A BMC also passes on greetings as SXID 0 and 1, and the lines that follow a headline.
    where category = 'xid' and code > 0 or category = 'sxid' and code >= 10000 and lower(message) like '%fatal%'
),

originals as (
    select cluster, node, kind, code, pci_address, precedence, min(occurred_at) as first_at, max(occurred_at) as last_at
    from logged
    where precedence < 3
    group by cluster, node, kind, code, pci_address, precedence, date_trunc('minute', occurred_at)
),

-- The fabric manager and the BMC repeat what the kernel says, in other words.
unmirrored as (
    select * from logged where precedence = 1
    union all
    select *
    from logged
    where precedence > 1 and not exists (
        select 1
        from originals
        where originals.cluster = logged.cluster and originals.node = logged.node
            and originals.kind = logged.kind and originals.code = logged.code
            and originals.precedence < logged.precedence
            and originals.pci_address = coalesce(logged.pci_address, originals.pci_address)
            and coalesce(logged.occurred_at <= {{ add_seconds('originals.last_at', mirror_s) }}
                and logged.occurred_at >= {{ add_seconds('originals.first_at', -mirror_s) }},
                originals.first_at is null)
    )
),

catalogue as (
    {{ xid_catalogue() }}
)

select
    error_id, cluster, node, occurred_at, log, errors.kind, errors.code, severity, repeats, message, source_id,
    source_line,
    {% for name in details if name != 'is_injected' %}{{ name }}, {% endfor %}
    coalesce(is_injected, false) as is_injected,
    catalogue.code is not null as is_catalogued,
    case
        when catalogue.code is null and errors.kind = 'sxid' then 'nvswitch'
        when catalogue.code is null then 'unattributed'
        when catalogue.application then null
        -- Errors in on-chip memory share their codes with those in HBM.
        when catalogue.failure_class = 'hbm' and (message like '%SRAM%' or message like '%L2 cache%') then 'gpu'
        else catalogue.failure_class
    end as failure_class,
    coalesce(catalogue.application, false) as is_application,
    coalesce(catalogue.follow_on, false) as is_follow_on,
    coalesce(
        case coalesce(catalogue.kills_job, 'if_fatal')
            when 'true' then true
            when 'if_fatal' then severity = 'fatal'
        end,
        false
    ) as kills_job,
    catalogue.description,
    catalogue.vendor_action
from unmirrored as errors
-- A GPU that is lost with no Xid has had what Xid 79 reports.
left join catalogue
    on catalogue.kind = replace(errors.kind, 'off_bus', 'xid') and catalogue.code = coalesce(errors.code, 79)
