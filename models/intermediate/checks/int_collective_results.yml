unit_tests:
  - name: a_log_that_grew_gives_its_fullest_copy_at_the_earliest_time
    model: int_collective_results
    given:
      - input: ref('stg_raw_collective_results')
        rows:
          - {run_key: r, source_id: a, source_line: 1, started_at: "2026-03-01", size_bytes: 8}
          - {run_key: r, source_id: b, source_line: 1, started_at: "2026-03-02", size_bytes: 8}
          - {run_key: r, source_id: b, source_line: 2, started_at: "2026-03-02", size_bytes: 16}
      - {input: ref('int_check_sets'), rows: []}
    expect:
      rows:
        - {source_id: b, result_no: 1, size_bytes: 8, started_at: "2026-03-01"}
        - {source_id: b, result_no: 2, size_bytes: 16, started_at: "2026-03-01"}
