unit_tests:
  - name: a_restart_lacks_its_first_attempt_only_within_the_records
    model: int_job_findings
    given:
      - input: ref('int_attempts')
        rows:
          - {cluster: a, job_id: "1", attempt: 1, recorded_by: sacct, restarts: 1, submitted_at: "2026-03-01 00:00:00", ended_at: "2026-03-01 01:00:00"}
          - {cluster: a, job_id: "2", attempt: 1, recorded_by: sacct, restarts: 1, submitted_at: "2026-03-01 02:00:00", ended_at: "2026-03-01 03:00:00"}
    expect:
      rows:
        - {cluster: a, note: missing_attempts, occurrences: 1}
