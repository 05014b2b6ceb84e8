-- One row per spelling of a series in the raw samples, with what it means.
-- Text is worked on here, once per spelling, and never per sample.
{% set link_in_name = "_l([0-9]+)(_total)?$" %}
{% set number = "^(?:gpu ?)?0*([0-9]+)(?:[.]0)?$" %}

with spellings as (
    select {{ telemetry_spelling() | join(', ') }}, min(day) as first_day
    from {{ ref('int_rolled_spellings') }}
    group by {{ telemetry_spelling() | join(', ') }}
),

other_names as (
    select lower(source_metric) as name, metric, per_unit, is_packed_ber from {{ ref('telemetry_names') }}
),

parsed as (
    select
        *,
        nullif(regexp_extract(lower(metric), '{{ link_in_name }}', 1), '') as named_link,
        nullif(regexp_extract(lower(gpu), '{{ number }}', 1), '') as gpu_index,
        lower(coalesce(gpu_uuid, case when lower(gpu) like 'gpu-%' then gpu end)) as lower_uuid,
        nullif(regexp_extract(
            lower(coalesce(pci_address, gpu)), '([0-9a-f]{4}:[0-9a-f]{2}:[0-9a-f]{2})([.][0-7])?$', 1
        ), '') as address
    from spellings
)

select
    {% for column in telemetry_spelling() %}coalesce(parsed.{{ column }}, '') as stated_{{ column }},
    {% endfor -%}
    md5(concat_ws(chr(31){% for column in telemetry_spelling() %}, coalesce(parsed.{{ column }}, ''){% endfor %}))
        as spelling_key,
    parsed.first_day,
    {{ named_cluster('parsed') }} as cluster,
    names.node,
    parsed.gpu_index,
    regexp_replace(parsed.lower_uuid, '^gpu-', 'GPU-') as gpu_uuid,
    parsed.address as pci_address,
    coalesce(
        case when per_link.metric is not null then parsed.named_link end,
        nullif(regexp_extract(parsed.link, '{{ number }}', 1), ''),
        parsed.link
    ) as link,
    coalesce(metrics.metric, parsed.metric) as metric,
    case when metrics.metric is null then parsed.labels end as labels,
    metrics.family,
    coalesce(metrics.kind, 'unknown') as kind,
    metrics.unit,
    metrics.low,
    metrics.high,
    metrics.sticks_at,
    coalesce(exact.per_unit, per_link.per_unit, 1) as per_unit,
    coalesce(exact.is_packed_ber, false) as is_packed_ber
from parsed
{{ join_node_names('parsed') }}
left join other_names as exact on exact.name = lower(parsed.metric)
left join other_names as per_link
    on per_link.name = replace(lower(parsed.metric), '_l' || parsed.named_link, '_l#')
left join {{ ref('telemetry_metrics') }} as metrics
    on metrics.metric = coalesce(exact.metric, per_link.metric, lower(parsed.metric))
