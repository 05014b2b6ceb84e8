models:
  - name: fct_outside_goodput
    description: >
      One row per attempt, day and reason why some of its time is not in the goodput ledger. With
      fct_attempt_goodput, it sums to the attempt's wall clock and the wait before it.
    config:
      contract: {enforced: true}
    columns:
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: run_id, data_type: string, description: "The run, as in dim_runs."}
      - {name: attempt_id, data_type: string, description: "The attempt. One known only from its log is not in fct_job_attempts."}
      - {name: job_id, data_type: string, description: "{{ doc('job_id') }}"}
      - {name: day, data_type: date, description: "{{ doc('day') }}"}
      - {name: reason, data_type: string, description: "`never_trained` for an evaluation or another run with no step, or `between_jobs` for a pause before this attempt."}
      - {name: hours, data_type: double, description: "{{ doc('ledger_hours') }}"}
      - {name: gpu_hours, data_type: double, description: "The hours times the attempt's GPUs. Null between jobs, when none were held, and where they are not known."}
      - {name: idle_gpu_hours, data_type: double, description: "Of those, the ones that telemetry shows unused. Null where it shows none."}
