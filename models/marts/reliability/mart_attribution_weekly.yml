models:
  - name: mart_attribution_weekly
    description: >
      One row per cluster, ISO week, failure class and owner that had an interruption.
    config:
      contract: {enforced: true}
    data_tests:
      - grain: {arguments: {key: [cluster, week, failure_class, owner]}}
    columns:
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: week, data_type: date, description: "{{ doc('week') }}"}
      - {name: basis, data_type: string, description: "{{ doc('basis') }}"}
      - {name: failure_class, data_type: string, description: "{{ doc('failure_class') }}"}
      - {name: owner, data_type: string, description: "{{ doc('owner') }}"}
      - {name: interruptions, data_type: bigint, description: "{{ doc('interruptions') }}"}
      - {name: incident_squares, data_type: bigint, description: "{{ doc('incident_squares') }}"}
      - {name: share, data_type: double, description: "{{ doc('share') }}"}
      - {name: per_8k_per_day, data_type: double, description: "{{ doc('per_8k_per_day') }}"}

unit_tests:
  - name: a_class_is_set_against_the_whole_weeks_exposure
    model: mart_attribution_weekly
    given:
      - input: ref('mart_attribution_daily')
        rows:
          - {cluster: c, day: "2026-03-02", failure_class: hbm, owner: vendor, interruptions: 1}
          - {cluster: c, day: "2026-03-03", failure_class: hbm, owner: vendor, interruptions: 2}
      - input: ref('mart_reliability_weekly')
        rows:
          - {cluster: c, week: "2026-03-02", gpu_hours: 196608, interruptions: 4}
    expect:
      rows:
        - {failure_class: hbm, interruptions: 3, share: 0.75, per_8k_per_day: 3}
