unit_tests:
  - name: the_earlier_reading_reaches_over_a_day_of_blanks
    model: int_series_days
    given:
      - input: ref('int_telemetry_series')
        rows:
          - {series_id: 1, spelling_key: a, valid_from: "1970-01-01", valid_to: "9999-01-01", kind: counter}
      - input: ref('int_rolled_series')
        format: csv
        rows: |
          spelling_key,anchor_at,day,samples,first_reading,last_reading,increase,drops
          a,2026-03-01,2026-03-01,1,100,100,,0
          a,2026-03-02,2026-03-02,0,,,,0
          a,2026-03-03,2026-03-03,2,107,2,2,1
          a,2026-03-04,2026-03-04,1,1,1,,0
    expect:
      rows:
        - {day: 2026-03-01, earlier_reading: null}
        - {day: 2026-03-02, earlier_reading: null}
        - {day: 2026-03-03, earlier_reading: 100}
        - {day: 2026-03-04, earlier_reading: 2}
