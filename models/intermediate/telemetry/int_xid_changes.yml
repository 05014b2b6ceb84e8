unit_tests:
  - name: a_gauges_first_code_is_only_a_baseline
    model: int_xid_changes
    given:
      - input: ref('int_telemetry_series')
        rows: [{series_id: 1, spelling_key: k, kind: last_code, valid_from: "2026-01-01", valid_to: "2027-01-01"}]
      - input: ref('int_rolled_alarms')
        format: csv
        rows: |
          spelling_key,anchor_at,ts,value
          k,2026-03-01,2026-03-01 01:00:00,13
          k,2026-03-01,2026-03-01 02:00:00,13
          k,2026-03-01,2026-03-01 02:01:00,79
          k,2026-03-01,2026-03-01 03:00:00,0
    expect:
      rows:
        - {code: 79, earlier_code: 13, seen_at: "2026-03-01 02:01:00", not_before: "2026-03-01 02:00:00"}
