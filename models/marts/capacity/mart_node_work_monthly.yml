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
