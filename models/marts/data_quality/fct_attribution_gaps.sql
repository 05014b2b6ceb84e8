-- One row per stop whose cause is not known, with the inputs that were missing when it happened.
{{ config(materialized='view') }}

select * from {{ ref('int_attribution_gaps') }}
