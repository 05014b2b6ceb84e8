unit_tests:
  - name: a_restart_lacks_its_first_attempt_only_within_the_records
    model: int_flawed_attempts
    given:
      - input: ref('int_attempts')
        rows:
          - {attempt_id: a1, cluster: a, job_id: "1", attempt: 1, recorded_by: sacct, restarts: 1, submitted_at: "2026-03-01 00:00:00", ended_at: "2026-03-01 01:00:00"}
          - {attempt_id: a2, cluster: a, job_id: "2", attempt: 1, recorded_by: sacct, restarts: 3, submitted_at: "2026-03-01 02:00:00", ended_at: "2026-03-01 03:00:00"}
      - {input: ref('int_clusters'), rows: []}
      - {input: ref('int_attempt_places'), rows: []}
    expect:
      rows:
        - {job_id: "2", note: missing_attempts, stops: 3}
