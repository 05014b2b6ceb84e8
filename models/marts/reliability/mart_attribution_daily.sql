-- One row per cluster, day, failure class and owner that had an interruption.
with counted as (
    select *, occurred_at::date as day from {{ ref('fct_interruptions') }} where is_counted
),

by_class as (
    {{ interruption_counts('counted', 'cluster, day, failure_class, owner') }}
)

{{ attribution('by_class', ref('mart_reliability_daily'), 'day') }}
