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

unit_tests:
  - name: waits_between_jobs_hold_no_gpus
    model: fct_outside_goodput
    given:
      - input: ref('int_attempt_ledger')
        rows:
          - {attempt_id: x, is_in_goodput: false, bucket: queue_wait, hours: 2, gpu_hours: 16}
          - {attempt_id: x, is_in_goodput: false, bucket: startup, hours: 1, gpu_hours: 8}
          - {attempt_id: x, is_in_goodput: false, bucket: idle, hours: 3, gpu_hours: 24}
          - {attempt_id: x, is_in_goodput: true, bucket: productive, hours: 5, gpu_hours: 40}
    expect:
      rows:
        - {reason: between_jobs, hours: 2, gpu_hours: null, idle_gpu_hours: null}
        - {reason: never_trained, hours: 4, gpu_hours: 32, idle_gpu_hours: 24}
