unit_tests:
  - name: a_counter_counts_within_each_day_across_blanks_and_a_reset
    model: int_rolled_series
    given:
      - input: ref('int_telemetry_series')
        rows:
          - {series_id: 1, span_id: 1, stated_node: n1, stated_metric: m, valid_from: 2026-01-01, valid_to: 2027-01-01}
      - input: ref('int_rolled_spellings')
        rows:
          - {day: 2026-03-02, node: n1, metric: m, samples: 3, stated_values: 2, first_at: "2026-03-02 01:00:00", last_at: "2026-03-02 03:00:00"}
      - input: ref('int_telemetry_readings')
        format: csv
        rows: |
          series_id,span_id,is_counter,is_snapshot,ts,value
          1,1,true,false,2026-03-01 23:00:00,100
          1,1,true,false,2026-03-02 01:00:00,
          1,1,true,false,2026-03-02 02:00:00,107
          1,1,true,false,2026-03-02 03:00:00,2
    expect:
      rows:
        - {day: 2026-03-01, increase: null, drops: 0, first_reading: 100, last_reading: 100}
        - {day: 2026-03-02, increase: 2, drops: 1, first_reading: 107, last_reading: 2}

  - name: a_snapshot_out_of_step_with_the_scraper_is_no_reset
    model: int_rolled_series
    given:
      - input: ref('int_telemetry_series')
        rows:
          - {series_id: 1, span_id: 1}
      - input: ref('int_rolled_spellings')
        rows: []
      - input: ref('int_telemetry_readings')
        format: csv
        rows: |
          series_id,span_id,is_counter,is_snapshot,ts,value
          1,1,true,false,2026-03-01 10:00:00,100
          1,1,true,true,2026-03-01 10:00:10,98
          1,1,true,true,2026-03-01 10:00:50,105
          1,1,true,false,2026-03-01 10:01:00,103
          1,1,true,true,2026-03-01 12:00:00,110
    expect:
      rows:
        - {increase: 10, drops: 0}
