unit_tests:
  - name: a_counter_counts_within_each_day_across_blanks_and_a_reset
    model: int_rolled_series
    given:
      - &one_counter
        input: ref('int_telemetry_series')
        format: csv
        rows: |
          series_id,span_id,stated_node,stated_metric,kind,per_unit,is_packed_ber,valid_from,valid_to
          1,1,n1,m,counter,1,false,2026-01-01,2027-01-01
      - &scraper_and_snapshot
        input: ref('stg_raw_sources')
        rows:
          - {source_id: scraper, is_snapshot: false}
          - {source_id: snapshot, is_snapshot: true}
      - input: ref('int_rolled_spellings')
        format: csv
        rows: |
          day,node,metric,samples,stated_values,first_at,last_at
          2026-03-02,n1,m,3,2,2026-03-02 01:00:00,2026-03-02 03:00:00
      - input: ref('int_telemetry_readings')
        rows: []
      - input: source('raw', 'telemetry')
        format: csv
        rows: |
          source_id,node,metric,ts,value
          scraper,n1,m,2026-03-01 23:00:00,100
          scraper,n1,m,2026-03-02 01:00:00,
          scraper,n1,m,2026-03-02 02:00:00,107
          scraper,n1,m,2026-03-02 03:00:00,2
    expect:
      rows:
        - {day: 2026-03-01, increase: null, drops: 0, first_reading: 100, last_reading: 100}
        - {day: 2026-03-02, increase: 2, drops: 1, first_reading: 107, last_reading: 2}

  - name: a_snapshot_out_of_step_with_the_scraper_is_no_reset
    model: int_rolled_series
    given:
      - *one_counter
      - *scraper_and_snapshot
      - input: ref('int_rolled_spellings')
        rows: []
      - input: ref('int_telemetry_readings')
        rows:
          - {series_id: 1, is_counter: true, is_snapshot: true}
      - input: source('raw', 'telemetry')
        format: csv
        rows: |
          source_id,node,metric,ts,value
          scraper,n1,m,2026-03-01 10:00:00,100
          snapshot,n1,m,2026-03-01 10:00:10,98
          snapshot,n1,m,2026-03-01 10:00:50,105
          scraper,n1,m,2026-03-01 10:01:00,103
          snapshot,n1,m,2026-03-01 12:00:00,110
    expect:
      rows:
        - {increase: 10, drops: 0}
