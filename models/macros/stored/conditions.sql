{# What the stored macros share. These read the parameters of the macro that they stand in. #}

{% macro in_chosen_cluster(relation) -%}
    {{ relation }}.cluster = coalesce(only_cluster::varchar, {{ relation }}.cluster)
{%- endmacro %}

{% macro in_chosen_period(time) -%}
    coalesce({{ time }} >= from_day::date, true) and coalesce({{ time }} < to_day::date, true)
{%- endmacro %}

{% macro on_chosen_platform(relation) -%}
    (only_platform is null or {{ relation }}.platform = only_platform::varchar)
{%- endmacro %}

{# The chosen clusters, each with the part of the period that it was observed for. #}
{% macro clusters_in_period() -%}
    select
        *,
        greatest(observed_from, from_day::date)::timestamp as from_at,
        least(observed_to, to_day::date)::timestamp as to_at,
        {{ dispersion_over("date_diff('day', from_at, to_at)") }} as period_dispersion
    from dim_clusters
    inner join (select cluster, week_dispersion, long_dispersion from mart_burstiness)
        using (cluster)
    where cluster = coalesce(only_cluster::varchar, cluster)
        and observed_from is not null and from_at < to_at
{%- endmacro %}

{# Joins `clusters`, keeping the rows of `relation` whose `time` is in the period. #}
{% macro within_period(relation, time) -%}
    inner join clusters on clusters.cluster = {{ relation }}.cluster
        and {{ relation }}.{{ time }} >= clusters.from_at
        and {{ relation }}.{{ time }} < clusters.to_at
{%- endmacro %}

{# Joins `clusters`, keeping the spans of `relation` that overlap the period. #}
{% macro overlapping_period(relation) -%}
    inner join clusters on clusters.cluster = {{ relation }}.cluster
        and {{ relation }}.ended_at > clusters.from_at
        and {{ relation }}.started_at < clusters.to_at
{%- endmacro %}

{# Whether a node is not known to have left service by the end of its cluster's records. #}
{% macro outlasts_records(nodes, clusters) -%}
    not coalesce({{ nodes }}.in_service_to <= {{ clusters }}.observed_to, false)
{%- endmacro %}

{# A repair uses up a part unless the same serial went back in. #}
{% macro uses_up_a_part(repairs) -%}
    coalesce({{ repairs }}.serial_in != {{ repairs }}.serial_out, true)
{%- endmacro %}
