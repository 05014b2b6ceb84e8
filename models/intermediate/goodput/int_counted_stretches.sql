-- One row per stretch of a measured attempt, with its length, pauses apart, and the steps made in it.
{% set first_step -%}
    case role
        when 'steps' then placed.from_step
        when 'between' then previous_step
        when 'opening' then legs.from_step
        else legs.to_step
    end
{%- endset %}

with attempts as (
    select * from {{ ref('int_numbered_attempts') }}
),

lengths as (
    select attempt_no, stretch, sum(case when pause is null then to_us - from_us else 0 end) / 1e6 as net_s
    from {{ ref('int_training_slices') }}
    group by attempt_no, stretch
),

placed as (
    select
        lengths.*,
        marks.leg,
        marks.from_step,
        marks.to_step,
        marks.step_tokens,
        previous_step,
        case
            when stretch % 2 = 1 then 'steps'
            when kind in ('restore', 'end') then 'closing'
            when opens_leg or previous_kind in ('start', 'restore') then 'opening'
            else 'between'
        end as role,
        -- The gap before a mark that opens a leg is the end of the leg before.
        case when stretch % 2 = 0 and opens_leg then marks.leg - 1 else marks.leg end as idle_leg,
        case
            when stretch % 2 = 1 then 'other'
            when previous_kind in ('start', 'restore') then 'startup'
            when opens_leg or (kind = 'end' and is_broken) then 'hang'
            else 'other'
        end as idle_bucket,
        kind = 'end' as is_tail,
        attempt_id,
        marks.from_us,
        marks.to_us
    from lengths
    inner join {{ ref('int_progress_marks') }} as marks
        on marks.attempt_no = lengths.attempt_no and marks.mark = floor(stretch / 2)::bigint
    inner join attempts on attempts.attempt_no = lengths.attempt_no
)

select
    placed.*,
    legs.leg as work_leg,
    role in ('steps', 'between') as is_timed,
    coalesce(greatest(case role
        when 'steps' then placed.to_step - placed.from_step
        when 'between' then placed.from_step - previous_step
        when 'opening' then placed.from_step - legs.from_step
        else legs.closing_steps
    end, 0), 0) as steps,
    legs.kept_until_step - {{ first_step }} as kept_steps,
    least(legs.kept_until_step, legs.sure_until_step) - {{ first_step }} as sure_steps
from placed
left join {{ ref('int_training_legs') }} as legs
    on legs.attempt_no = placed.attempt_no
    and legs.leg = case when role = 'closing' then idle_leg else placed.leg end
