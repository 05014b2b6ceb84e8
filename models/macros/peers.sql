{#
    One row per peer_key of `measured`, which has a row per subject with its `measure`. The spread
    is a robust standard deviation, as a share of the baseline. A subject is not its own peer.
#}
{% macro peer_baselines(measured, measure) -%}
    select
        subjects.peer_key,
        count(*) - 1 as peers,
        max(centres.baseline) as baseline,
        1.4826e0 * median(abs(subjects.{{ measure }} - centres.baseline)) / nullif(max(centres.baseline), 0) as spread
    from {{ measured }} as subjects
    inner join (select peer_key, median({{ measure }}) as baseline from {{ measured }} group by peer_key) as centres
        on centres.peer_key = subjects.peer_key
    group by subjects.peer_key
{%- endmacro %}

{% macro speed_ratio(value, baseline, is_higher_better) -%}
    case when {{ is_higher_better }} then {{ value }} / nullif({{ baseline }}, 0)
        when not {{ is_higher_better }} then {{ baseline }} / nullif({{ value }}, 0) end
{%- endmacro %}

{# The worst value that is not slow. #}
{% macro slow_limit(baseline, spread, is_higher_better, least_share) -%}
    {{ baseline }} * (1 + case when {{ is_higher_better }} then -1 when not {{ is_higher_better }} then 1 end
        * greatest({{ least_share }}, {{ var('peer_sigmas') }} * {{ spread }}))
{%- endmacro %}

{% macro is_worse(value, limit, is_higher_better) -%}
    case when {{ is_higher_better }} then {{ value }} < {{ limit }} else {{ value }} > {{ limit }} end
{%- endmacro %}

{# There is no verdict if the peers vary so much that half their speed would still pass. #}
{% macro peer_verdict(value, limit, peers, spread, is_higher_better) -%}
    case
        when {{ peers }} < {{ var('peer_min_count') }} then 'too few peers'
        when {{ spread }} is null then 'not comparable'
        when {{ is_worse(value, limit, is_higher_better) }} then 'slow'
        when {{ var('peer_sigmas') }} * {{ spread }} > case when {{ is_higher_better }} then 0.5 else 1 end then 'peers disagree'
        else 'normal'
    end
{%- endmacro %}

{#
    One row per subject of `samples` (subject_key, peer_key, value, is_higher_better) that has
    enough of them, with its P99 on the bad side and a verdict on it.

    A P99 of a few hundred samples is one or two of them, so it alone would flag any link that met
    a stray spike. The samples past the limit must also be too many for the rate of the peers: by
    Chernoff's bound, at 5% over all the subjects of a group.
#}
{% macro tail_verdicts(samples) -%}
    with tails as (
        select
            subject_key, peer_key, is_higher_better, count(*) as samples,
            case when is_higher_better then percentile_cont(0.01) within group (order by value)
                else percentile_cont(0.99) within group (order by value) end as p99
        from {{ samples }}
        group by subject_key, peer_key, is_higher_better
        having count(*) >= {{ var('tail_min_samples') }}
    ),

    tail_baselines as ({{ peer_baselines('tails', 'p99') }}),

    tail_limits as (
        select tails.*, peers, baseline, spread,
            {{ slow_limit('baseline', 'spread', 'is_higher_better', var('tail_slow_share')) }} as tail_limit
        from tails
        inner join tail_baselines on tail_baselines.peer_key = tails.peer_key
    ),

    past_limits as (
        select limits.subject_key,
            sum(case when {{ is_worse('taken.value', 'tail_limit', 'limits.is_higher_better') }} then 1 else 0 end) as past
        from tail_limits as limits
        inner join {{ samples }} as taken on taken.subject_key = limits.subject_key
        group by limits.subject_key
    ),

    chances as (
        select
            tail_limits.*,
            past,
            -- Cap what each subject adds to the peers' rate, so that slow subjects can't mask each other.
            samples * (1 - least(past, samples / 2e1) + sum(least(past, samples / 2e1)) over fellows)
                / nullif((sum(samples) over fellows) - samples, 0) as by_chance,
            {{ peer_verdict('p99', 'tail_limit', 'peers', 'spread', 'is_higher_better') }} as verdict
        from tail_limits
        inner join past_limits on past_limits.subject_key = tail_limits.subject_key
        window fellows as (partition by peer_key)
    )

    select
        subject_key,
        p99,
        case when peers >= {{ var('peer_min_count') }} then baseline end as baseline_p99,
        past::bigint as tail_samples,
        case
            when verdict != 'slow' then verdict
            when past > by_chance and past * ln(greatest(past, 1) / by_chance) - past + by_chance > ln((peers + 1) * 2e1) then 'slow'
            else 'normal'
        end as tail_verdict
    from chances
{%- endmacro %}
