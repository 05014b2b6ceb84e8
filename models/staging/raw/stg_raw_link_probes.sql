-- One row per sample of a link's latency or bandwidth.
select
    cluster,
    node,
    probed_at,
    link,
    value,
    unit,
    gpu,
    channel,
    kind,
    probe,
    size_bytes,
    source_id,
    source_line
from {{ source('raw', 'link_probes') }}
