{# Merges the spans that log files cover into unbroken stretches, summing their column `files`. #}
{% macro log_stretches(spans, partition) -%}
    {#- Allow a gap between files, since a quiet node may log nothing for hours. #}
    {%- set reaching -%}
        (select *, watched_from as started_at, {{ add_seconds('watched_to', var('log_gap_hours') * 3600) }} as ended_at from {{ spans }}) as reaching
    {%- endset %}
    select
        {{ partition }},
        min(watched_from) as watched_from,
        max(watched_to) as watched_to,
        max(last_line_at) as last_line_at,
        sum(files)::bigint as files
    from ({{ with_islands(reaching, partition) }}) as islands
    group by {{ partition }}, island
{%- endmacro %}

{# The input of `log_stretches`: one row per file and row of `chosen`, merging a node's spellings. #}
{% macro log_files_of(spans, chosen, grain) -%}
    select
        {{ grain }}, min(watched_from) as watched_from, max(watched_to) as watched_to, max(last_line_at) as last_line_at, 1 as files
    from {{ spans }}
    inner join (select {{ grain }} from ({{ chosen }}) as wanted) as chosen using ({{ grain }})
    group by source_id, {{ grain }}
{%- endmacro %}
