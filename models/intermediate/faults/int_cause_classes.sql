-- One row per distinct wording of a cause (its stated class and its text), with its failure class.
with wordings as (
    select coalesce(source_class, '') as source_class, coalesce(description, '') as cause
    from {{ ref('int_deduped_faults') }}
    union
    select '', coalesce(reason, '') from {{ ref('int_deduped_node_states') }}
    union
    select coalesce(source_class, ''), coalesce(cause, '') from {{ ref('int_deduped_interruptions') }}
),

-- The workspace's phrases come before ours, in the order of its file.
phrases as (
    select phrase, failure_class, planned, 0 as priority, line from {{ ref('stg_raw_cause_catalogue') }}
    union all
    select phrase, failure_class, planned, priority, 0 from {{ ref('cause_phrases') }}
),

patterns as (
    select *, '% ' || replace({{ words_of('phrase', keep='*') }}, '*', '%') || ' %' as pattern
    from phrases
),

spaced as (
    select *, ' ' || {{ words_of("source_class || ' ' || cause") }} || ' ' as words from wordings
),

matches as (
    select spaced.source_class, spaced.cause, patterns.failure_class, patterns.planned
    from spaced
    inner join patterns on spaced.words like patterns.pattern
    qualify row_number() over (
        partition by spaced.source_class, spaced.cause
        order by patterns.priority, patterns.line, length(patterns.phrase) desc, patterns.phrase
    ) = 1
),

-- A source that uses our class names is believed.
classed as (
    select
        wordings.source_class,
        wordings.cause,
        stated.failure_class as stated_class,
        coalesce(matches.failure_class, 'unattributed') as matched_class,
        coalesce(matches.planned, false) as reads_as_planned
    from wordings
    left join {{ ref('int_failure_classes') }} as stated
        on stated.failure_class = replace({{ words_of('wordings.source_class') }}, ' ', '_')
    left join matches on matches.source_class = wordings.source_class and matches.cause = wordings.cause
)

select
    source_class,
    cause,
    coalesce(stated_class, matched_class) as failure_class,
    matched_class,
    reads_as_planned and stated_class is null as planned
from classed
