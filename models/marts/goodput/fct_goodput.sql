-- One row per run, day and bucket; two where its attempts that day differ in cluster or method.
{{ config(materialized='view') }}

select * from {{ ref('int_goodput') }}
