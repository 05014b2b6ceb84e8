{#
    Stores DuckDB table macros that give the figures for any period. They name tables without a
    catalogue, so that they work however the file is opened.
#}
{% macro store_macros() %}
    {% if execute and target.type == 'duckdb' and results | selectattr('status', 'in', ['error', 'skipped']) | list == []
        and results | selectattr('node.resource_type', 'eq', 'unit_test') | list == [] %}
        {% set period = 'from_day := null, to_day := null, only_cluster := null' %}
        create or replace macro stop_platforms() as table {{ stored_stop_platforms() }};
        create or replace macro attempt_platforms() as table {{ stored_attempt_platforms() }};
        create or replace macro platform_days(only_platform, {{ period }}) as table {{ stored_platform_days() }};
        create or replace macro reliability({{ period }}, grain := null, only_platform := null, per_cluster := false) as table {{ stored_reliability() }};
        create or replace macro reliability_by(dimension, {{ period }}, only_platform := null) as table {{ stored_reliability_by() }};
        create or replace macro reliability_by_job(dimension, {{ period }}, only_platform := null) as table {{ stored_reliability_by_job() }};
        create or replace macro reliability_by_firmware(only_component, {{ period }}, only_platform := null) as table {{ stored_reliability_by_firmware() }};
        create or replace macro reliability_by_cause(dimension, {{ period }}, only_platform := null) as table {{ stored_reliability_by_cause() }};
        create or replace macro burstiness({{ period }}) as table {{ stored_burstiness() }};
        create or replace macro count_limits(observed, {{ period }}) as table {{ stored_count_limits() }};
        create or replace macro data_notes({{ period }}) as table {{ stored_data_notes() }};
        create or replace macro job_incidents(job_gpus, {{ period }}) as table {{ stored_job_incidents() }};
        create or replace macro nodes_down({{ period }}, only_platform := null) as table {{ stored_nodes_down() }};
        create or replace macro downtime({{ period }}, only_platform := null) as table {{ stored_downtime() }};
        create or replace macro node_health({{ period }}, only_platform := null) as table {{ stored_node_health() }};
        create or replace macro node_fault_scores({{ period }}, maybe_hardware := false, since_swap := true) as table {{ stored_node_fault_scores() }};
        create or replace macro fault_counts({{ period }}, only_platform := null) as table {{ stored_fault_counts() }};
        create or replace macro occupancy({{ period }}) as table {{ stored_occupancy() }};
        create or replace macro job_spread({{ period }}) as table {{ stored_job_spread() }};
        create or replace macro check_escapes({{ period }}, only_platform := null) as table {{ stored_check_escapes() }};
        create or replace macro node_cooling() as table {{ stored_node_cooling() }};
        create or replace macro failures_by_cooling({{ period }}, only_platform := null, burst_factor := {{ var('burst_factor') }}) as table {{ stored_failures_by_cooling() }};
        {% set versions = 'subject, baseline := null, candidate := null' %}
        create or replace macro version_spans({{ versions }}, only_cluster := null) as table {{ stored_version_spans() }};
        create or replace macro incident_shares() as table {{ stored_incident_shares() }};
        create or replace macro node_faults() as table {{ stored_node_faults() }};
        create or replace macro replacements() as table {{ stored_replacements() }};
        create or replace macro precursors(only_cluster := null) as table {{ stored_precursors() }};
        create or replace macro exposure_of(labelled_spans, {{ period }}) as table {{ stored_exposure_of() }};
        create or replace macro fault_history({{ versions }}, only_cluster := null, from_day := null, history_days := 365) as table {{ stored_fault_history() }};
        create or replace macro ledger_of(labelled_spans, {{ period }}) as table {{ stored_ledger_of() }};
        create or replace macro version_ledger({{ versions }}, {{ period }}) as table {{ stored_version_ledger() }};
        create or replace macro goodput({{ period }}, dimension := null, only_run := null, only_platform := null) as table {{ stored_goodput() }};
        create or replace macro goodput_causes({{ period }}, only_run := null, only_platform := null) as table {{ stored_goodput_causes() }};
        create or replace macro goodput_idle(dimension, {{ period }}, only_run := null, only_platform := null) as table {{ stored_goodput_idle() }};
        create or replace macro goodput_lost_runs({{ period }}, only_run := null, only_platform := null) as table {{ stored_goodput_lost_runs() }};
        create or replace macro goodput_outside({{ period }}, only_run := null, only_platform := null) as table {{ stored_goodput_outside() }};
        create or replace macro goodput_losses(dimension, {{ period }}, only_run := null, only_platform := null) as table {{ stored_goodput_losses() }};
        create or replace macro effective_throughput({{ period }}, dimension := null, only_run := null, only_platform := null) as table {{ stored_effective_throughput() }};
        create or replace macro throughput(dimension, {{ period }}, only_platform := null) as table {{ stored_throughput() }};
        create or replace macro timed_attempts({{ period }}, only_platform := null) as table {{ timed_attempts_in_period() }};
    {% endif %}
{% endmacro %}

{# The chosen clusters, each with the part of the period that it was observed for. #}
{% macro clusters_in_period() -%}
    select
        *,
        greatest(observed_from, from_day::date)::timestamp as from_at,
        least(observed_to, to_day::date)::timestamp as to_at,
        {{ dispersion_over("date_diff('day', from_at, to_at)") }} as period_dispersion
    from dim_clusters
    inner join (select cluster, week_dispersion, long_dispersion from mart_burstiness) using (cluster)
    where cluster = coalesce(only_cluster::varchar, cluster) and observed_from is not null and from_at < to_at
{%- endmacro %}

{# Joins `clusters`, keeping the rows of `relation` whose `time` is in the period. #}
{% macro within_period(relation, time) -%}
    inner join clusters on clusters.cluster = {{ relation }}.cluster
        and {{ relation }}.{{ time }} >= clusters.from_at and {{ relation }}.{{ time }} < clusters.to_at
{%- endmacro %}

{# Joins `clusters`, keeping the spans of `relation` that overlap the period. #}
{% macro overlapping_period(relation) -%}
    inner join clusters on clusters.cluster = {{ relation }}.cluster
        and {{ relation }}.ended_at > clusters.from_at and {{ relation }}.started_at < clusters.to_at
{%- endmacro %}
