-- One row per entry in a BMC's event log, however many exports and log services list it.
{{ config(materialized='view') }}

select * from {{ ref('int_deduped_bmc_events') }}
