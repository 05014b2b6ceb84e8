unit_tests:
  - name: gpu_hours_follow_elapsed_and_unknown_gpus_stay_unknown
    model: int_attempts
    given:
      - {input: ref('int_open_jobs'), rows: [{cluster: a, job_id: "2", data_until: "2026-03-01 02:00:00"}]}
      - {input: ref('int_first_gpu_jobs'), rows: [{cluster: a, first_gpu_at: "2026-03-01 00:00:00"}]}
      - input: ref('int_deduped_jobs')
        rows:
          - {cluster: a, job_id: "1", recorded_by: sacct, state: COMPLETED, gpus: 8, elapsed_s: 1800, started_at: "2026-03-01 00:00:00", ended_at: "2026-03-01 02:00:00", step_signal: 9}
          - {cluster: a, job_id: "2", recorded_by: sacct, state: RUNNING, gpus: 1, elapsed_s: 180000, time_limit_s: 3600, started_at: "2026-03-01 00:00:00"}
          - {cluster: b, job_id: "3", recorded_by: sacct, state: FAILED, gpus: 0, elapsed_s: 3600, started_at: "2026-03-01 00:00:00", ended_at: "2026-03-01 01:00:00"}
    expect:
      rows:
        - {job_id: "1", gpus: 8, gpu_hours: 4, outcome: FAILED, is_runaway: false}
        - {job_id: "2", gpus: 1, gpu_hours: 50, outcome: RUNNING, is_runaway: true}
        - {job_id: "3", gpus: null, gpu_hours: null, outcome: FAILED, is_runaway: false}
