-- One row per lifetime and extra column of its table.
with extras as (
    select lifetime_id, {{ each_item('attributes') }} as extra from {{ ref('int_deduped_lifetimes') }}
)

select lifetime_id, extra.name as attribute, extra.value as value from extras
