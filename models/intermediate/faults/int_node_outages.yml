unit_tests:
  - name: an_outage_with_an_open_fault_lasts_to_the_end_of_the_window
    model: int_node_outages
    given:
      - input: ref('int_fault_nodes')
        rows:
          - {fault_id: work, cluster: c, node: a, started_at: "2026-03-01 01:00:00", ended_at: "2026-03-01 02:00:00", planned: true}
          - {fault_id: fault, cluster: c, node: a, started_at: "2026-03-01 02:00:00", planned: false}
      - input: ref('int_clusters')
        rows:
          - {cluster: c, observed_to: "2026-03-03"}
    expect:
      rows:
        - {started_at: "2026-03-01 01:00:00", ended_at: null, counted_until: "2026-03-03", planned: false, first_fault_id: fault}
