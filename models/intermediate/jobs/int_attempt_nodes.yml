unit_tests:
  - name: each_node_takes_an_equal_share_of_a_started_attempt
    model: int_attempt_nodes
    given:
      - input: ref('int_attempts')
        rows:
          - {attempt_id: ran, host_list_key: x, stated_cluster: c, gpus: 12, started_at: "2026-03-01"}
          - {attempt_id: waiting, host_list_key: x, stated_cluster: c, gpus: 12}
      - input: ref('int_host_lists')
        rows:
          - {host_list_key: x, stated_cluster: c, node: a, listed_nodes: 2}
          - {host_list_key: x, stated_cluster: c, node: b, listed_nodes: 2}
    expect:
      rows:
        - {attempt_id: ran, node: a, gpus: 6}
        - {attempt_id: ran, node: b, gpus: 6}
