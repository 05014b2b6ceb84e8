models:
  - name: mart_action_costs
    description: >
      One row per cluster, with what its faults cost and how long its repairs take, by which `actions`
      prices its advice. An outage counts for 30 days at most.
    config:
      contract: {enforced: true}
    data_tests:
      - grain: {arguments: {key: [cluster]}}
    columns:
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: busy_share, data_type: double, description: "The share of its GPU-hours in service that jobs held in its last 30 days. 1 where that is not known."}
      - {name: repair_hours, data_type: double, description: "How long a node is out for a repair: the mean of those on record, else of hardware faults of an hour or more, else 24. At least memory_swap_hours."}
      - {name: fault_hours, data_type: double, description: "The mean time out for a fault that is, or may be, a node's hardware's. Null with none."}
      - {name: fault_job_gpu_hours, data_type: double, description: "The mean that such a fault cost jobs. Null where job records cover none."}
