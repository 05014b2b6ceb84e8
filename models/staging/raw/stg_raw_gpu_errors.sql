-- One row per error line in a log file.
{{ config(materialized='ephemeral') }}

select
    cluster,
    node,
    occurred_at,
    uptime_s,
    clock,
    is_clock_impossible,
    log,
    kind,
    code,
    pci_address,
    gpu_instance,
    compute_instance,
    pid,
    process,
    unit,
    severity,
    link,
    sub_code,
    is_injected,
    caused_by_code,
    repeats,
    message,
    source_id,
    source_line
from {{ source('raw', 'gpu_errors') }}
