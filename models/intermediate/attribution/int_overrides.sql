-- One row per line of overrides.csv, with what became of it.
{{ config(meta={'published_as': 'fct_overrides'}) }}

with matched as (
    select overrides.*, ids.interruption_id, case when action = 'merge' then targets.interruption_id end as merged_into
    from {{ ref('stg_raw_overrides') }} as overrides
    left join {{ ref('int_interruption_ids') }} as ids on ids.known_id = overrides.stated_id
    left join {{ ref('int_interruption_ids') }} as targets on targets.known_id = overrides.value
),

judged as (
    select
        *,
        interruption_id is null or (action = 'merge' and merged_into is null) as is_unmatched,
        -- To exclude, merge or dispute are three verdicts on one question, so the last one wins.
        case when action in ('exclude', 'merge', 'dispute') then 'verdict' else action end as subject
    from matched
),

standing as (
    select
        *,
        not is_unmatched
            and line = max(line) over (partition by interruption_id, subject, is_unmatched)
            and line >= coalesce(max(case when action = 'reset' then line end) over (partition by interruption_id), 0)
            as stands
    from judged
)

select
    line, stated_id, interruption_id, action, nullif(value, '') as value, merged_into, author, decided_on, reason,
    case
        when is_unmatched then 'unmatched'
        when not stands or merged_into = interruption_id then 'superseded'
        -- A ring of merges would leave none of its interruptions counted.
        when merged_into in (select interruption_id from standing where stands and merged_into != interruption_id)
            then 'chained'
        else 'applied'
    end as status
from standing
