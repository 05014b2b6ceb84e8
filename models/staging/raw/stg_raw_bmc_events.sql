-- One row per entry of a BMC's event log.
select
    cluster,
    node,
    occurred_at,
    stated_time,
    coalesce(is_clock_impossible, false) as is_clock_impossible,
    entry_id,
    category,
    severity,
    coalesce(is_recovery, false) as is_recovery,
    component,
    code,
    reading,
    threshold,
    message_id,
    message,
    source_id,
    source_line
from {{ source('raw', 'bmc_events') }}
