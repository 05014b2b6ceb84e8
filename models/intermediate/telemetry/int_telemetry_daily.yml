unit_tests:
  - name: a_counter_counts_from_its_baseline_across_midnight_and_a_day_of_blanks
    model: int_telemetry_daily
    given:
      - input: ref('int_telemetry_series')
        rows:
          - {span_id: 1, spelling_key: a, valid_from: "1970-01-01", valid_to: "9999-01-01", kind: counter}
      - input: ref('int_rolled_series')
        format: csv
        rows: |
          spelling_key,anchor_at,day,samples,first_reading,last_reading,increase,drops
          a,2026-03-01,2026-03-01,1,100,100,,0
          a,2026-03-02,2026-03-02,0,,,,0
          a,2026-03-03,2026-03-03,2,107,2,2,1
          a,2026-03-04,2026-03-04,1,1,1,,0
      - input: ref('int_series_days')
        format: csv
        rows: |
          span_id,anchor_at,day,earlier_reading
          1,2026-03-01,2026-03-01,
          1,2026-03-02,2026-03-02,
          1,2026-03-03,2026-03-03,100
          1,2026-03-04,2026-03-04,2
    expect:
      rows:
        - {day: 2026-03-01, increase: null, resets: 0}
        - {day: 2026-03-02, increase: null, resets: 0}
        - {day: 2026-03-03, increase: 9, resets: 1}
        - {day: 2026-03-04, increase: 1, resets: 1}
