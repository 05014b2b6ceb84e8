-- One row per run of a check on a set of nodes, beside what its peers measured.
with results as (
    select
        *,
        coalesce(node_set_id, check_id) || coalesce(gpu, '') as subject_key,
        peer_key || floor(
            {{ seconds_between('started_at', 'max(started_at) over (partition by peer_key)') }}
                / ({{ var('peer_window_days') }} * 86400)
        )::bigint::string as period_key
    from {{ ref('int_check_results') }}
),

-- Each set of nodes has one vote, however often it was run, and a failed run has none.
votes as (
    {%- for key in ('peer_key', 'period_key') %}
    select {{ key }} as peer_key, subject_key, median(value) as typical
    from results
    where value >= 0 and status != 'fail'
    group by {{ key }}, subject_key
    {{ 'union all' if loop.first }}
    {%- endfor %}
),

baselines as ({{ peer_baselines('votes', 'typical') }}),

-- Software changes the level, so peers from the same period come before those of all time.
compared as (
    select
        results.*,
        coalesce(recent.peers, ever.peers, 0) as peers,
        coalesce(recent.baseline, ever.baseline) as baseline,
        case when recent.peers is null then ever.spread else recent.spread end as spread
    from results
    left join baselines as recent
        on recent.peer_key = results.period_key and recent.peers >= {{ var('peer_min_count') }}
    left join baselines as ever on ever.peer_key = results.peer_key
),

limited as (
    select
        *,
        value >= 0 and is_higher_better is not null and peers >= {{ var('peer_min_count') }} as has_baseline,
        {{ slow_limit('baseline', 'spread', 'is_higher_better', var('peer_slow_share')) }} as slow_beyond
    from compared
)

select
    check_id,
    cluster,
    platform,
    tool,
    test,
    started_at,
    level,
    fabric,
    node_set_id,
    nodes,
    node_count::bigint as node_count,
    gpu,
    ranks,
    size_bytes,
    case when status in ('pass', 'warn') then true when status = 'fail' then false end as passed,
    status,
    case
        when failure_kind != 'setup' and (node_count > 1 or level != 'node') then 'shared'
        else failure_kind
    end as failure_kind,
    message,
    value,
    unit,
    average_busbw_gb_s,
    case when value is not null then peers end::bigint as peers,
    case when has_baseline then baseline end as baseline,
    case when has_baseline then slow_beyond end as slow_beyond,
    case when has_baseline then {{ speed_ratio('value', 'baseline', 'is_higher_better') }} end as speed_ratio,
    case
        when value is null then null
        when value < 0 or is_higher_better is null then 'not comparable'
        else {{ peer_verdict('value', 'slow_beyond', 'peers', 'spread', 'is_higher_better') }}
    end as verdict,
    source_id,
    source_line
from limited
