unit_tests:
  - name: a_short_pause_between_logs_is_bridged_and_a_long_one_is_not
    model: int_log_coverage
    given:
      - input: ref('int_log_weeks')
        rows:
          - {node: n1, log: kernel, files: 1, watched_from: "2026-03-01", watched_to: "2026-03-05"}
          - {node: n1, log: kernel, files: 1, watched_from: "2026-03-06", watched_to: "2026-03-09"}
          - {node: n1, log: kernel, files: 1, watched_from: "2026-03-20", watched_to: "2026-03-21"}
    expect:
      rows:
        - {watched_from: "2026-03-01", watched_to: "2026-03-09", files: 2}
        - {watched_from: "2026-03-20", watched_to: "2026-03-21", files: 1}
