unit_tests:
  - name: the_basis_and_window_come_from_jobs_or_else_from_faults
    model: int_clusters
    given:
      - input: ref('int_source_clusters')
        rows:
          - {cluster: both, kind: jobs, observed_from: "2026-03-05", observed_to: "2026-03-10"}
          - {cluster: both, kind: faults, observed_from: "2026-03-01", observed_to: "2026-03-20"}
          - {cluster: listed, kind: faults, observed_from: "2026-03-01", observed_to: "2026-03-20"}
          - {cluster: unsized, kind: faults, observed_from: "2026-03-01", observed_to: "2026-03-20"}
      - input: ref('int_nodes')
        rows:
          - {cluster: both, node: a, gpus: 8}
          - {cluster: listed, node: b, gpus: 8}
          - {cluster: unsized, node: c}
      - {input: ref('int_telemetry_series'), rows: []}
      - {input: ref('int_classed_faults'), rows: []}
      - {input: ref('int_log_coverage'), rows: []}
    expect:
      rows:
        - {cluster: both, basis: allocated, observed_from: "2026-03-05", observed_to: "2026-03-10", has_availability: true}
        - {cluster: listed, basis: in_service, observed_from: "2026-03-01", observed_to: "2026-03-20", has_availability: true}
        - {cluster: unsized, basis: null, observed_from: "2026-03-01", observed_to: "2026-03-20", has_availability: false}
