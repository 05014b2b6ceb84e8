unit_tests:
  - name: a_week_is_a_ratio_of_sums
    model: mart_reliability_weekly
    given:
      - input: ref('mart_reliability_daily')
        rows:
          - {cluster: c, day: "2026-03-02", basis: allocated, gpu_hours: 100, interruptions: 1, incident_squares: 1, dispersion: 1}
          - {cluster: c, day: "2026-03-08", basis: allocated, gpu_hours: 900, interruptions: 3, incident_squares: 3, dispersion: 1}
      - {input: ref('poisson_limits'), rows: []}
    expect:
      rows:
        - {week: "2026-03-02", days: 2, mtbi_gpu_hours: 250}

  - name: a_day_counts_incidents_and_failures_that_nothing_explains
    model: mart_reliability_daily
    given:
      - input: ref('int_exposure_daily')
        rows:
          - {cluster: c, day: "2026-03-02", basis: allocated, gpu_hours: 196608}
      - input: ref('mart_incidents_daily')
        rows:
          - {cluster: c, day: "2026-03-02", incidents: 1}
      - input: ref('mart_burstiness')
        rows:
          - {cluster: c, week_dispersion: 1}
      - input: ref('fct_doubts')
        rows:
          - {cluster: c, from_day: "2026-03-01", to_day: "2026-03-05", stops: 12, gpu_hours: 400, clouds_mtbi: true}
      - input: ref('fct_interruptions')
        rows:
          - {interruption_id: a, incident_id: x, cluster: c, occurred_at: "2026-03-02 01:00:00", is_counted: true}
          - {interruption_id: b, incident_id: x, cluster: c, occurred_at: "2026-03-02 01:00:00", is_counted: true}
          - {interruption_id: z, incident_id: z, cluster: c, occurred_at: "2026-03-02 01:00:00", is_counted: false}
      - input: ref('fct_attribution_gaps')
        rows:
          - {stop_id: a, cluster: c, kind: unattributed, occurred_at: "2026-03-02 01:00:00"}
          - {stop_id: d, cluster: c, kind: unexplained_failure, occurred_at: "2026-03-02 01:00:00"}
      - {input: ref('poisson_limits'), rows: []}
    expect:
      rows:
        - {interruptions: 2, incident_squares: 4, unexplained_failures: 1, per_8k_per_day: 2, hidden_stops: 3, doubtful_gpu_hours: 100}

  - name: a_class_is_set_against_the_whole_weeks_exposure
    model: mart_attribution_weekly
    given:
      - input: ref('mart_attribution_daily')
        rows:
          - {cluster: c, day: "2026-03-02", failure_class: hbm, owner: vendor, interruptions: 1}
          - {cluster: c, day: "2026-03-03", failure_class: hbm, owner: vendor, interruptions: 2}
      - input: ref('mart_reliability_weekly')
        rows:
          - {cluster: c, week: "2026-03-02", gpu_hours: 196608, interruptions: 4}
    expect:
      rows:
        - {failure_class: hbm, interruptions: 3, share: 0.75, per_8k_per_day: 3}

  - name: an_outage_with_an_open_fault_lasts_to_the_end_of_the_window
    model: fct_node_outages
    given:
      - input: ref('int_fault_nodes')
        rows:
          - {fault_id: work, cluster: c, node: a, started_at: "2026-03-01 01:00:00", ended_at: "2026-03-01 02:00:00", planned: true}
          - {fault_id: fault, cluster: c, node: a, started_at: "2026-03-01 02:00:00", planned: false}
      - input: ref('dim_clusters')
        rows:
          - {cluster: c, observed_to: "2026-03-03"}
    expect:
      rows:
        - {started_at: "2026-03-01 01:00:00", ended_at: null, counted_until: "2026-03-03", planned: false, first_fault_id: fault}

  - name: the_workspace_changes_owners_and_adds_classes
    model: dim_failure_classes
    given:
      - input: ref('failure_classes')
        rows: [{failure_class: hbm, owner: vendor}, {failure_class: network, owner: operator}]
      - input: source('raw', 'class_catalogue')
        rows: [{failure_class: network, owner: vendor}, {failure_class: grid, owner: facility}]
    expect:
      rows:
        - {failure_class: hbm, owner: vendor}
        - {failure_class: network, owner: vendor}
        - {failure_class: grid, owner: facility}
