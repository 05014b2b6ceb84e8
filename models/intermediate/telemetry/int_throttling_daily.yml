unit_tests:
  - name: a_counter_is_abnormal_from_a_minute_and_ignored_past_the_time_watched
    model: int_throttling_daily
    given:
      - input: ref('int_telemetry_daily')
        rows:
          - {cluster: c, node: hot, gpu: "0", day: "2026-03-01", metric: thermal_throttle_s, samples: 2, increase: 600, last_value: 600, first_at: "2026-03-01 00:00:00", last_at: "2026-03-01 01:00:00"}
          - {cluster: c, node: warm, gpu: "0", day: "2026-03-01", metric: thermal_throttle_s, samples: 2, increase: 59, last_value: 59, first_at: "2026-03-01 00:00:00", last_at: "2026-03-01 01:00:00"}
          - {cluster: c, node: other_unit, gpu: "0", day: "2026-03-01", metric: thermal_throttle_s, samples: 2, increase: 600000, last_value: 600000, first_at: "2026-03-01 00:00:00", last_at: "2026-03-01 01:00:00"}
      - {input: ref('int_rolled_throttling'), rows: []}
      - {input: ref('int_telemetry_series'), rows: []}
      - {input: ref('int_stated_attributes'), rows: []}
      - {input: ref('int_deduped_sightings'), rows: []}
    expect:
      rows:
        - {node: hot, cause: thermal, throttled_s: 600, is_abnormal: true, abnormal_s: 600, has_impossible_counter: false}
        - {node: warm, cause: thermal, throttled_s: 59, is_abnormal: false, abnormal_s: 0, has_impossible_counter: false}
        - {node: other_unit, cause: thermal, throttled_s: null, is_abnormal: null, abnormal_s: null, has_impossible_counter: true}
