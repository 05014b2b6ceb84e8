models:
  - name: mart_reliability_weekly
    description: >
      One row per cluster and ISO week with an observed day.
    config:
      contract: {enforced: true}
    data_tests:
      - grain: {arguments: {key: [cluster, week]}}
    columns:
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: week, data_type: date, description: "{{ doc('week') }}"}
      - {name: days, data_type: bigint, description: "Its observed days; under 7 for a partial week."}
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
  - name: a_week_is_a_ratio_of_sums
    model: mart_reliability_weekly
    given:
      - input: ref('mart_reliability_daily')
        rows:
          - {cluster: c, day: "2026-03-02", basis: allocated, gpu_hours: 100, interruptions: 1, incident_squares: 1, dispersion: 1}
          - {cluster: c, day: "2026-03-08", basis: allocated, gpu_hours: 900, interruptions: 3, incident_squares: 3, dispersion: 1}
      - {input: ref('poisson_limits'), rows: []}
    expect:
      rows:
        - {week: "2026-03-02", days: 2, mtbi_gpu_hours: 250}
