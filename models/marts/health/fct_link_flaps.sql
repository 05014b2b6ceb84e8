-- One row per link and second in which it went down.
{{ config(materialized='view') }}

select * from {{ ref('int_link_flaps') }}
