{#
    Stores DuckDB table macros, which give figures and rows for any period. They name tables
    without a catalogue, so that they work however the file is opened.
#}
{% macro store_macros() %}
    {% set failed = results | selectattr('status', 'in', ['error', 'skipped']) | list %}
    {% set unit_tests = results | selectattr('node.resource_type', 'eq', 'unit_test') | list %}
    {% if execute and target.type == 'duckdb' and not failed and not unit_tests %}
        {% for signature in stored_signatures().strip().split(';') if signature %}
            {% set name = signature.split('(')[0].strip() %}
            create or replace macro {{ signature }} as table {{ context['stored_' ~ name]() }};
        {% endfor %}
    {% endif %}
{% endmacro %}

{#
    Each macro with its parameters, after those that it calls. The body and the description of NAME
    are those of `stored_NAME`, in the folder of its subject. A parameter hides any unqualified
    column of the same name, hence names such as `only_cluster`.
#}
{% macro stored_signatures() %}
    {% set cluster = 'only_cluster := null' %}
    {% set platform = 'only_platform := null' %}
    {% set period = 'from_day := null, to_day := null, only_cluster := null' %}
    {% set versions = 'subject, baseline := null, candidate := null' %}

    {# reliability/ #}
    recorded_faults();
    open_outages();
    unavailable_nodes();
    observed_periods({{ period }});
    record_windows({{ cluster }});
    log_coverage({{ period }});
    silent_clusters({{ cluster }});
    stop_platforms();
    attempt_platforms();
    platform_days(only_platform, {{ period }});
    reliability({{ period }}, grain := null, {{ platform }}, per_cluster := false);
    reliability_by(dimension, {{ period }}, {{ platform }});
    reliability_by_job(dimension, {{ period }}, {{ platform }});
    reliability_by_firmware(only_component, {{ period }}, {{ platform }});
    reliability_by_cause(dimension, {{ period }}, {{ platform }});
    burstiness({{ period }});
    count_limits(observed, {{ period }});
    data_notes({{ period }});
    job_incidents(job_gpus, {{ period }});
    nodes_down({{ period }}, {{ platform }});
    downtime({{ period }}, {{ platform }});
    fault_counts({{ period }}, {{ platform }});
    counted_interruptions({{ period }});
    incident_costs(of_basis, {{ period }});
    things_named(wanted);
    serial_interruptions(wanted);
    timeline(of_kind, wanted, interruption_ids, {{ period }});

    {# hardware/ #}
    node_health({{ period }}, {{ platform }});
    node_fault_scores({{ period }}, maybe_hardware := false, since_swap := true);
    memory_faults();
    memory_coverage({{ cluster }});
    link_coverage({{ cluster }});
    spell_ages(of_kind, {{ cluster }});
    supplier_nodes(supplier_name, named_by, {{ cluster }});
    supplier_repairs(supplier_name, named_by, {{ cluster }});
    supplier_returns(supplier_name, named_by, {{ period }});
    supplier_faults(supplier_name, named_by, classes, rated_faults, {{ period }});
    supplier_evidence(supplier_name, named_by, classes, rated_faults, {{ period }});

    {# firmware/ #}
    version_spans({{ versions }}, {{ cluster }});
    incident_shares();
    node_faults();
    replacements();
    precursors({{ cluster }});
    exposure_of(labelled_spans, {{ period }});
    fault_history({{ versions }}, {{ cluster }}, from_day := null, history_days := 365);
    ledger_of(labelled_spans, {{ period }});
    version_ledger({{ versions }}, {{ period }});
    change_steps({{ cluster }});
    rollouts(only_component, {{ period }});
    canary_nodes(recent_days, {{ cluster }}, {{ platform }});
    canary_racks(recent_days, {{ cluster }}, {{ platform }});
    canary_rates(recent_days, {{ cluster }}, {{ platform }});
    version_speeds(steps_from, {{ versions }}, to_day := null, {{ cluster }});
    changed_together(subject, span_table, rollout_s);
    other_upgrades(node_table, span_table, boot_hours, to_day := null);
    precursor_cells(stay_table, node_table, first_read_day, {{ cluster }});

    {# capacity/ #}
    occupancy({{ period }});
    weekly_occupancy({{ period }});
    job_spread({{ period }});
    pool_nodes(of_cluster, from_day, to_day);
    replay_attempts(of_cluster, from_day, to_day);
    spares_nodes({{ period }}, {{ platform }});
    spares_service({{ period }}, {{ platform }});
    spares_unwatched({{ period }}, {{ platform }});
    spares_outages({{ period }}, {{ platform }});
    spares_version_shares({{ versions }}, {{ period }}, {{ platform }});
    part_usage({{ period }});

    {# performance/ #}
    check_escapes({{ period }}, {{ platform }});
    node_cooling();
    failures_by_cooling({{ period }}, {{ platform }}, burst_factor := {{ var('burst_factor') }});
    network_flaps({{ period }}, {{ platform }});
    network_windows({{ period }}, {{ platform }});
    flap_rates({{ period }}, {{ platform }}, by_tier := false, by_building := false);
    throttled_nodes({{ cluster }});
    throttling_losses();
    throttling_coverage({{ period }}, {{ platform }});
    suspects_to_retest({{ cluster }}, {{ platform }});
    due_checks(due_states, {{ cluster }}, {{ platform }});
    control_nodes(of_cluster, of_platform, suspect_domains);

    {# training/ #}
    goodput({{ period }}, dimension := null, only_run := null, {{ platform }});
    goodput_causes({{ period }}, only_run := null, {{ platform }});
    goodput_idle(dimension, {{ period }}, only_run := null, {{ platform }});
    goodput_lost_runs({{ period }}, only_run := null, {{ platform }});
    goodput_outside({{ period }}, only_run := null, {{ platform }});
    goodput_losses(dimension, {{ period }}, only_run := null, {{ platform }});
    effective_throughput({{ period }}, dimension := null, only_run := null, {{ platform }});
    throughput(dimension, {{ period }}, {{ platform }});
    timed_attempts({{ period }}, {{ platform }});
    comparable_attempts({{ period }}, {{ platform }});
    mfu_gaps({{ period }}, {{ platform }});
    recovery_durations({{ period }});

    {# actions/ #}
    degraded_parts(recent_days, shared_parts, fabric_classes, {{ cluster }});
    flapping_nodes(flap_hours, {{ cluster }});
    flapping_links(flap_hours, shared_nodes, {{ cluster }});
    failing_tests({{ cluster }});
    slow_in_tests(recent_days, {{ cluster }});
    finished_repairs({{ cluster }});
    unreset_gpus(refail_days, {{ cluster }});
    fault_sequences(node_names);
    node_fault_costs(node_names);
    lagging_clusters(lag_days);
    node_standing(cluster_names, node_names);
{% endmacro %}
