-- One row per entry in a BMC's event log, however many exports and log services list it.
{{ config(meta={'published_as': 'fct_bmc_events'}) }}

with entries as (
    select
        {{ stable_id([named_cluster('events'), 'names.node', 'entry_id', 'stated_time', 'message']) }} as bmc_event_id,
        {{ named_cluster('events') }} as cluster,
        names.node,
        events.occurred_at,
        events.stated_time,
        events.is_clock_impossible,
        events.category,
        events.severity,
        events.is_recovery,
        events.component,
        events.code,
        events.reading,
        events.threshold,
        events.message_id,
        events.message,
        events.source_id,
        events.source_line
    from {{ ref('stg_raw_bmc_events') }} as events
    {{ join_node_names('events') }}
)

select *
from entries
-- Prefer an export that shows the clock to be wrong.
qualify row_number() over (
    partition by bmc_event_id order by is_clock_impossible desc, occurred_at nulls last, source_id, source_line
) = 1
