unit_tests:
  - name: spans_are_cut_to_the_window_and_standby_gpus_are_split_off
    model: int_exposure
    given:
      - input: ref('int_clusters')
        rows: [{cluster: c, observed_from: "2026-03-01", observed_to: "2026-03-03"}]
      - input: ref('int_service_spells')
        rows: [{cluster: c, node: a, gpus: 8, in_service_from: "2026-01-01"}]
      - input: ref('int_node_outages')
        rows: [{cluster: c, node: a, started_at: "2026-02-28", counted_until: "2026-03-01 06:00:00"}]
      - input: ref('int_job_attempts')
        rows: [{attempt_id: x, cluster: c, gpus: 8, standby_gpus: 2, started_at: "2026-03-02", elapsed_s: 3600}]
      - input: ref('int_attempt_nodes')
        rows: [{attempt_id: x, node: a, gpus: 8}]
      - {input: ref('int_watch_spans'), rows: []}
    expect:
      rows:
        - {kind: installed, gpus: 8, started_at: "2026-03-01", ended_at: "2026-03-03"}
        - {kind: down, gpus: 8, started_at: "2026-03-01", ended_at: "2026-03-01 06:00:00"}
        - {kind: allocated, gpus: 6, started_at: "2026-03-02", ended_at: "2026-03-02 01:00:00"}
        - {kind: standby, gpus: 2, started_at: "2026-03-02", ended_at: "2026-03-02 01:00:00"}
