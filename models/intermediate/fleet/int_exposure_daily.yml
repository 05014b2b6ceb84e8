unit_tests:
  - name: a_span_is_cut_at_midnight_and_an_idle_day_is_zero
    model: int_exposure_daily
    given:
      - input: ref('int_clusters')
        rows:
          - {cluster: c, basis: allocated, observed_from: "2026-03-01", observed_to: "2026-03-04", has_availability: false}
      - input: ref('int_exposure')
        rows:
          - {cluster: c, kind: allocated, started_at: "2026-03-01 23:00:00", ended_at: "2026-03-02 02:00:00", gpus: 8, is_counted: true}
    expect:
      rows:
        - {day: "2026-03-01", gpu_hours: 8, in_service_gpu_hours: null}
        - {day: "2026-03-02", gpu_hours: 16, in_service_gpu_hours: null}
        - {day: "2026-03-03", gpu_hours: 0, in_service_gpu_hours: null}
