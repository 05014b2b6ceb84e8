models:
  - name: mart_check_cover
    description: >
      One row per node in service and requirement, which is a level that its cluster tests at or a
      test that the settings name.
    config:
      contract: {enforced: true}
    data_tests:
      - grain: {arguments: {key: [cluster, node, requirement, is_level]}}
    columns:
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: node, data_type: string, description: "{{ doc('node') }}"}
      - {name: platform, data_type: string, description: "Its platform."}
      - {name: rack, data_type: string, description: "Its rack, else its domain."}
      - {name: gpus, data_type: bigint, description: "Its GPUs."}
      - {name: requirement, data_type: string, description: "`node`, `rack`, `multi_rack`, or a test of required_check_days."}
      - {name: is_level, data_type: boolean, description: "Whether the requirement is a level."}
      - {name: state, data_type: string, description: "`out` of service; `failed`, `repaired` or `new` with no pass since; `overdue`; `current`; or `unknown` where it has no pass but the records are shorter than due_days."}
      - {name: due_days, data_type: double, description: "How long a pass lasts."}
      - {name: last_passed_at, data_type: timestamp, description: "Its last pass."}
      - {name: days_overdue, data_type: double, description: "Days since that ran out. With no pass on record, a lower bound."}
      - {name: failed_at, data_type: timestamp, description: "Its last failure of a test that it has not passed since."}
      - {name: repaired_at, data_type: timestamp, description: "Its last repair, or fault of its own that it came back from."}
      - {name: in_service_from, data_type: timestamp, description: "When it entered service."}
      - {name: recent_faults, data_type: bigint, description: "Its own faults in the last peer_window_days."}
      - {name: as_of, data_type: timestamp, description: "The end of the cluster's records."}
