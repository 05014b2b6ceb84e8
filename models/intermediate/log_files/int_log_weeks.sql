-- One row per node, kind of log, and unbroken stretch of the files that began in one week.
{{ config(meta={
    'partitioned_by': 'week',
    'partition_inputs': {'int_log_spans': "date_trunc('week', watched_from)::date"},
}) }}
{% set spans %}(
        select *, {{ week_of('watched_from') }} as week from {{ ref('int_log_spans') }} where watched_from is not null
    ) as spans
{%- endset %}
{% set grain = 'cluster, node, log, week' %}

-- Sorting is the costly part. Nodes that log to the same files share their stretches, so only one is sorted.
with weeks as (
    select *, min(node) over (partition by cluster, log, week, spanned) as logged_like
    from (
        select
            {{ grain }}, {{ sum_of_hashes('source_id, watched_from, watched_to') }} as spanned,
            max(last_line_at) as last_line_at
        from {{ spans }}
        group by {{ grain }}
    ) as hashed
),

first_files as (
    {{ log_files_of(spans, 'select * from weeks where node = logged_like', grain) }}
),

unbroken as (
    select cluster, node as logged_like, log, week, watched_from, watched_to, files
    from ({{ log_stretches('first_files', grain) }}) as stretches
    qualify count(*) over (partition by {{ grain }}) = 1
),

judged as (
    select * from weeks left join unbroken using (cluster, logged_like, log, week)
),

-- Each stretch has its own last line.
broken_files as (
    {{ log_files_of(spans, 'select * from judged where files is null', grain) }}
)

select {{ grain }}, watched_from, watched_to, last_line_at, files from judged where files is not null
union all
{{ log_stretches('broken_files', grain) }}
