-- One row per change of a GPU's last-Xid gauge to a code.
{{ config(materialized='view') }}

select * from {{ ref('int_xid_changes') }}
