models:
  - name: mart_attribution_daily
    description: >
      One row per cluster, day, failure class and owner that had an interruption.
    config:
      contract: {enforced: true}
    data_tests:
      - grain: {arguments: {key: [cluster, day, failure_class, owner]}}
    columns:
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: day, data_type: date, description: "{{ doc('day') }}"}
      - {name: basis, data_type: string, description: "{{ doc('basis') }}"}
      - {name: failure_class, data_type: string, description: "{{ doc('failure_class') }}"}
      - {name: owner, data_type: string, description: "{{ doc('owner') }}"}
      - {name: interruptions, data_type: bigint, description: "{{ doc('interruptions') }}"}
      - {name: incident_squares, data_type: bigint, description: "{{ doc('incident_squares') }}"}
      - {name: share, data_type: double, description: "{{ doc('share') }}"}
      - {name: per_8k_per_day, data_type: double, description: "{{ doc('per_8k_per_day') }}"}
