models:
  - name: mart_occupancy_daily
    description: >
      One row per cluster with job records and observed day. The macro `occupancy` rolls it up.
    config:
      contract: {enforced: true}
    data_tests:
      - grain: {arguments: {key: [cluster, day]}}
    columns:
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: day, data_type: date, description: "{{ doc('day') }}"}
      - {name: in_service_gpu_hours, data_type: double, description: "{{ doc('in_service_gpu_hours') }}"}
      - {name: allocated_gpu_hours, data_type: double, description: "Held by attempts, less standby."}
      - {name: standby_gpu_hours, data_type: double, description: "Held by attempts as spares."}
      - {name: out_of_service_gpu_hours, data_type: double, description: "The part of those two that was on nodes that were down, not in the inventory, or already full. It can lift occupancy over 1."}
      - {name: idle_gpu_hours, data_type: double, description: "In service and held by no attempt."}
      - {name: stranded_gpu_hours, data_type: double, description: "Idle, and left over once each domain's idle GPUs are cut into whole slices. Null where no slice is known, or an attempt lists no nodes."}
      - {name: sliced_gpu_hours, data_type: double, description: "In service on the nodes for which stranding could be judged."}
      - {name: occupancy, data_type: double, description: "Allocated ÷ (in service − standby). Null without an inventory and fault records."}
      - {name: target_occupancy, data_type: double, description: "The setting targets.occupancy."}
      - {name: stranded_share, data_type: double, description: "stranded_gpu_hours ÷ sliced_gpu_hours."}

unit_tests:
  - name: standby_gpus_count_neither_as_busy_nor_as_idle
    model: mart_occupancy_daily
    given:
      - input: ref('int_exposure_daily')
        rows:
          - {cluster: c, day: "2026-03-01", basis: allocated, gpu_hours: 100, left_out_gpu_hours: 20, in_service_gpu_hours: 150, all_in_service_gpu_hours: 184}
      - input: ref('fct_exposure')
        rows: [{cluster: c, kind: standby, gpus: 2, started_at: "2026-03-01 12:00:00", ended_at: "2026-03-02 12:00:00"}]
      - {input: ref('int_domain_days'), rows: []}
    expect:
      rows:
        # 120 / (184 - 24)
        - {allocated_gpu_hours: 120, standby_gpu_hours: 24, idle_gpu_hours: 40, occupancy: 0.75}
