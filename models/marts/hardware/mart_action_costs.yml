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

unit_tests:
  - name: known_repairs_set_the_repair_time_and_long_outages_are_capped
    model: mart_action_costs
    given:
      - {input: ref('dim_clusters'), rows: [{cluster: c, observed_to: "2026-04-01"}, {cluster: new}]}
      - input: ref('fct_fault_costs')
        rows:
          - {cluster: c, is_hardware: true, hours_down: 80}
          - {cluster: c, is_hardware: true, hours_down: 5000}
          - {cluster: c, is_hardware: false, hours_down: 1}
      - input: ref('fct_repair_cycles')
        rows:
          - {cluster: c, parts: 1, is_open: false, total_hours: 30}
          - {cluster: c, parts: 1, is_open: false, total_hours: 0.5}
      - input: ref('fct_actions_taken')
        rows: [{cluster: c, action: drain, started_at: "2026-03-01 00:00:00", ended_at: "2026-03-01 10:00:00"}]
      - input: ref('mart_occupancy_daily')
        rows:
          - {cluster: c, day: "2026-03-31", allocated_gpu_hours: 75, in_service_gpu_hours: 100}
          - {cluster: c, day: "2026-01-31", allocated_gpu_hours: 0, in_service_gpu_hours: 100}
    expect:
      rows:
        # Repairs average (30 + 10) / 2, and faults (80 + 720) / 2.
        - {cluster: c, busy_share: 0.75, repair_hours: 20, fault_hours: 400}
        - {cluster: new, busy_share: 1, repair_hours: 24, fault_hours: null}
