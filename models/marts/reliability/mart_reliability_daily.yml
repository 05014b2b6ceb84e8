models:
  - name: mart_reliability_daily
    description: >
      One row per cluster and observed day.
    config:
      contract: {enforced: true}
    data_tests:
      - grain: {arguments: {key: [cluster, day]}}
    columns:
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: day, data_type: date, description: "{{ doc('day') }}"}
      - {name: basis, data_type: string, description: "{{ doc('basis') }}"}
      - {name: gpu_hours, data_type: double, description: "{{ doc('exposure') }}"}
      - {name: in_service_gpu_hours, data_type: double, description: "{{ doc('in_service_gpu_hours') }}"}
      - {name: down_gpu_hours, data_type: double, description: "{{ doc('down_gpu_hours') }}"}
      - {name: interruptions, data_type: bigint, description: "{{ doc('interruptions') }}"}
      - {name: incident_squares, data_type: bigint, description: "{{ doc('incident_squares') }}"}
      - {name: unexplained_failures, data_type: bigint, description: "{{ doc('unexplained_failures') }}"}
      - {name: availability, data_type: double, description: "{{ doc('availability') }}"}
      - {name: incidents, data_type: bigint, description: "{{ doc('incidents') }}"}
      - {name: largest_incident, data_type: bigint, description: "{{ doc('largest_incident') }}"}
      - {name: gpu_hours_per_incident, data_type: double, description: "{{ doc('gpu_hours_per_incident') }}"}
      - {name: gpu_hours_per_incident_low, data_type: double, description: "{{ doc('gpu_hours_per_incident_low') }}"}
      - {name: gpu_hours_per_incident_high, data_type: double, description: "{{ doc('gpu_hours_per_incident_high') }}"}
      - {name: dispersion, data_type: double, description: "{{ doc('dispersion') }}"}
      - {name: unwatched_gpu_hours, data_type: double, description: "{{ doc('unwatched_gpu_hours') }}"}
      - {name: left_out_gpu_hours, data_type: double, description: "{{ doc('left_out_gpu_hours') }}"}
      - {name: left_out_interruptions, data_type: bigint, description: "{{ doc('left_out_interruptions') }}"}
      - {name: doubtful_gpu_hours, data_type: double, description: "{{ doc('doubtful_gpu_hours') }}"}
      - {name: hidden_stops, data_type: double, description: "{{ doc('hidden_stops') }}"}
      - {name: watched_share, data_type: double, description: "{{ doc('watched_share') }}"}
      - {name: mtbi_at_least, data_type: double, description: "{{ doc('mtbi_at_least') }}"}
      - {name: mtbi_at_most, data_type: double, description: "{{ doc('mtbi_at_most') }}"}
      - {name: verdict, data_type: string, description: "{{ doc('verdict') }}"}
      - {name: unknown_because, data_type: string, description: "{{ doc('unknown_because') }}"}
      - {name: is_complete, data_type: boolean, description: "{{ doc('is_complete') }}"}
      - {name: mtbi_gpu_hours, data_type: double, description: "{{ doc('mtbi_gpu_hours') }}"}
      - {name: mtbi_low, data_type: double, description: "{{ doc('mtbi_low') }}"}
      - {name: mtbi_high, data_type: double, description: "{{ doc('mtbi_high') }}"}
      - {name: per_8k_per_day, data_type: double, description: "{{ doc('per_8k_per_day') }}"}
      - {name: per_8k_low, data_type: double, description: "{{ doc('per_8k_low') }}"}
      - {name: per_8k_high, data_type: double, description: "{{ doc('per_8k_high') }}"}

unit_tests:
  - name: a_day_counts_incidents_and_failures_that_nothing_explains
    model: mart_reliability_daily
    given:
      - input: ref('int_exposure_daily')
        rows:
          - {cluster: c, day: "2026-03-02", basis: allocated, gpu_hours: 196608}
      - input: ref('mart_incidents_daily')
        rows:
          - {cluster: c, day: "2026-03-02", incidents: 1}
      - input: ref('mart_burstiness')
        rows:
          - {cluster: c, week_dispersion: 1}
      - input: ref('fct_doubts')
        rows:
          - {cluster: c, from_day: "2026-03-01", to_day: "2026-03-05", stops: 12, gpu_hours: 400, clouds_mtbi: true}
      - input: ref('fct_interruptions')
        rows:
          - {interruption_id: a, incident_id: x, cluster: c, occurred_at: "2026-03-02 01:00:00", is_counted: true}
          - {interruption_id: b, incident_id: x, cluster: c, occurred_at: "2026-03-02 01:00:00", is_counted: true}
          - {interruption_id: z, incident_id: z, cluster: c, occurred_at: "2026-03-02 01:00:00", is_counted: false}
      - input: ref('fct_attribution_gaps')
        rows:
          - {stop_id: a, cluster: c, kind: unattributed, occurred_at: "2026-03-02 01:00:00"}
          - {stop_id: d, cluster: c, kind: unexplained_failure, occurred_at: "2026-03-02 01:00:00"}
      - {input: ref('poisson_limits'), rows: []}
    expect:
      rows:
        - {interruptions: 2, incident_squares: 4, unexplained_failures: 1, per_8k_per_day: 2, hidden_stops: 3, doubtful_gpu_hours: 100}
