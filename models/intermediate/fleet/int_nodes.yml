unit_tests:
  - name: a_node_is_in_service_until_its_last_period_ends
    model: int_nodes
    given:
      - input: ref('int_node_attributes')
        rows:
          - {cluster: c, node: back, attribute: gpus, value: "8"}
          - {cluster: c, node: back, attribute: rack, value: r1}
          - {cluster: c, node: gone, attribute: node, value: gone}
      - input: ref('int_service_spells')
        rows:
          - {cluster: c, node: back, in_service_from: "2026-01-01", in_service_to: "2026-02-01"}
          - {cluster: c, node: back, in_service_from: "2026-03-01"}
          - {cluster: c, node: gone, in_service_to: "2026-02-01"}
    expect:
      rows:
        - {node: back, gpus: 8, rack: r1, in_service_from: "2026-01-01", in_service_to: null}
        - {node: gone, gpus: null, rack: null, in_service_from: null, in_service_to: "2026-02-01"}
