-- One row per part, signature and day on which it shows. Only that day and earlier ones are looked at.
{{ config(materialized='ephemeral') }}
{% set series = 'partition by cluster, part, signal, source order by day_number' %}
{% set earlier = 'range between ' ~ (var('memory_window_days') - 1) ~ ' preceding and 1 preceding' %}

with days as (
    select *, amount / days_covered as per_day, {{ days_between("date '2000-01-01'", 'day') }} as day_number
    from {{ ref('int_memory_signals') }}
    where amount > 0
),

-- Each source is counted alone, as two may report one error on different days.
trailing_days as (
    select
        *,
        count(*) over ({{ series }} {{ earlier }}) as earlier_days,
        max(per_day) over ({{ series }} {{ earlier }}) as earlier_peak,
        count(*) over ({{ series }} range between {{ var('memory_repeat_days') }} preceding and 1 preceding)
            as earlier_repeats,
        -- One episode may run past midnight.
        {{ seconds_between('lag(last_at) over (' ~ series ~ ')', 'last_at') }} > 3600 as is_apart
    from days
),

shown as (
    select
        *,
        case
            when signal = 'correctable' then case
                when earlier_days + 1 < {{ var('memory_error_days') }} then null
                when per_day
                    >= greatest({{ var('memory_rising_errors') }}, {{ var('memory_rising_ratio') }} * earlier_peak)
                    then 'correctable_rising'
                else 'correctable_recurring'
            end
            when signal in ('remapped', 'uncorrectable') then
                case when earlier_repeats > 0 and is_apart then signal || '_recurring' end
            when signal = 'retired_pages' then case when amount >= {{ var('max_retired_pages') }} then signal end
            else signal
        end as signature
    from trailing_days
)

select
    cluster, memory, part, signature, signal, day, day_number,
    max_by(node, last_at::string || node) as node,
    max_by(slot, last_at::string || node) as slot,
    max(named_by) as named_by,
    max(amount) as amount,
    max(last_at) as last_at
from shown
where signature is not null
group by cluster, memory, part, signature, signal, day, day_number
