-- One row per probed link or channel and kind of probe, judged on its recent samples since its node's last repair.
{% set to_us = {'ns': 1e-3, 'us': 1, 'ms': 1e3, 's': 1e6} %}
{% set to_gb_s = {
    'MB/s': 1e-3, 'GB/s': 1, 'GiB/s': 1.073741824, 'TB/s': 1e3, 'Mb/s': 1.25e-4, 'Gb/s': 0.125, 'Tb/s': 125
} %}
{% set subject = ['cluster', 'node', 'gpu', 'link', 'channel', 'kind', 'probe', 'size_bytes', 'unit'] %}

with converted as (
    select
        {{ named_cluster('probes') }} as cluster,
        names.node,
        probes.gpu, probes.link, probes.channel, probes.kind, probes.probe, probes.size_bytes, probes.probed_at,
        probes.source_id,
        case
            when probes.unit in ('{{ to_us | join("', '") }}') then 'us'
            when probes.unit in ('{{ to_gb_s | join("', '") }}') then 'GB/s'
            else probes.unit
        end as unit,
        probes.value * case probes.unit
            {%- for unit, factor in to_us.items() | list + to_gb_s.items() | list %}
            when '{{ unit }}' then {{ factor }}::double
            {%- endfor %}
            else 1
        end as value
    from {{ ref('stg_raw_link_probes') }} as probes
    {{ join_node_names('probes') }}
),

repaired as (
    select cluster, node, max(repaired_at) as repaired_at from {{ ref('fct_repairs') }} group by cluster, node
),

newest as (select cluster, max(probed_at) as newest_at from converted group by cluster),

-- A burst of samples may share a time and a value, so only another file's copy of one is a repeat.
numbered as (
    select
        converted.*,
        row_number() over (
            partition by converted.{{ subject | join(', converted.') }}, probed_at, value, source_id order by source_id
        ) as sample_no
    from converted
    inner join newest on newest.cluster = converted.cluster
    left join repaired on repaired.cluster = converted.cluster and repaired.node = converted.node
    where {{ seconds_between('probed_at', 'newest_at') }} < {{ var('peer_window_days') }} * 86400
        and coalesce(probed_at >= repaired_at, true)
),

distinct_samples as (select distinct {{ subject | join(', ') }}, probed_at, value, sample_no from numbered),

placed as (
    select distinct_samples.*, nodes.platform
    from distinct_samples
    left join {{ ref('dim_nodes') }} as nodes
        on nodes.cluster = distinct_samples.cluster and nodes.node = distinct_samples.node
),

samples as (
    select
        *,
        unit = 'GB/s' as is_higher_better,
        {{ stable_id(subject) }} as subject_key,
        {{ stable_id(['cluster', 'platform', 'kind', 'probe', 'size_bytes', 'unit', 'channel is null']) }} as peer_key
    from placed
),

links as (
    select subject_key, peer_key, is_higher_better, platform, {{ subject | join(', ') }},
        count(*) as samples, median(value) as median_value, max(probed_at) as last_probed_at
    from samples
    group by subject_key, peer_key, is_higher_better, platform, {{ subject | join(', ') }}
),

baselines as ({{ peer_baselines('links', 'median_value') }}),

judged_tails as ({{ tail_verdicts('samples') }}),

limited as (
    select
        links.*, peers, spread, p99, baseline_p99, tail_samples, tail_verdict,
        case when peers >= {{ var('peer_min_count') }} then baseline end as baseline,
        {{ slow_limit('baselines.baseline', 'spread', 'is_higher_better', var('peer_slow_share')) }} as slow_beyond
    from links
    inner join baselines on baselines.peer_key = links.peer_key
    left join judged_tails on judged_tails.subject_key = links.subject_key
),

judged as (
    select *, {{ peer_verdict('median_value', 'slow_beyond', 'peers', 'spread', 'is_higher_better') }} as median_verdict
    from limited
)

select
    {{ subject | join(', ') }},
    platform,
    case when is_higher_better then 'bandwidth' else 'latency' end as metric,
    case when median_verdict != 'slow' and tail_verdict = 'slow' then 'slow tail' else median_verdict end as verdict,
    samples,
    peers::bigint as peers,
    median_value,
    baseline,
    {{ speed_ratio('median_value', 'baseline', 'is_higher_better') }} as speed_ratio,
    p99,
    baseline_p99,
    {{ speed_ratio('p99', 'baseline_p99', 'is_higher_better') }} as p99_ratio,
    tail_samples,
    coalesce(tail_verdict, 'too few samples') as tail_verdict,
    last_probed_at
from judged
