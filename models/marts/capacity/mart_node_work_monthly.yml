models:
  - name: mart_node_work_monthly
    description: >
      One row per node and calendar month in which jobs held it.
    config:
      contract: {enforced: true}
    data_tests:
      - grain: {arguments: {key: [cluster, node, month]}}
    columns:
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: node, data_type: string, description: "{{ doc('node') }}"}
      - {name: month, data_type: date, description: "The month's first day."}
      - {name: gpu_hours, data_type: double, description: "Held by attempts, less standby. Each node of an attempt takes an equal share."}

unit_tests:
  - name: an_attempt_is_split_between_its_months_and_nodes
    model: mart_node_work_monthly
    given:
      - input: ref('int_attempts')
        rows:
          - {cluster: c, host_list_key: x, stated_cluster: c, gpus: 18, standby_gpus: 2, started_at: "2026-01-31 22:00:00", counted_until: "2026-02-01 03:00:00"}
      - input: ref('int_host_lists')
        rows:
          - {host_list_key: x, stated_cluster: c, node: a, listed_nodes: 2}
          - {host_list_key: x, stated_cluster: c, node: b, listed_nodes: 2}
    expect:
      rows:
        # 8 working GPUs a node, for 2 hours and then 3.
        - {node: a, month: "2026-01-01", gpu_hours: 16}
        - {node: b, month: "2026-01-01", gpu_hours: 16}
        - {node: a, month: "2026-02-01", gpu_hours: 24}
        - {node: b, month: "2026-02-01", gpu_hours: 24}
