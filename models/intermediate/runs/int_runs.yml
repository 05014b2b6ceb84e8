unit_tests:
  - name: a_run_sums_its_attempts_and_takes_the_last_name_given
    model: int_runs
    given:
      - input: ref('int_ledger_attempts')
        rows:
          - {run_id: r, place_in_run: 1, job_name: old, workload: Pre-training, gpus: 8, from_us: 0, to_us: 3600000000}
          - {run_id: r, place_in_run: 2, job_name: new, gpus: 16, from_us: 7200000000, to_us: 14400000000}
    expect:
      rows:
        # 8 GPUs for one hour, and 16 for two.
        - {job_name: new, attempts: 2, gpus: 16, held_gpu_hours: 40, target_goodput: 0.85}
