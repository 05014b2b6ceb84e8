models:
  - name: fct_attempt_goodput
    description: >
      One row per attempt, day, bucket, cause and interruption charged: fct_goodput in detail. The
      wait before an attempt belongs to it.
    config:
      contract: {enforced: true}
    columns:
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: run_id, data_type: string, description: "The run, as in dim_runs."}
      - {name: attempt_id, data_type: string, description: "The attempt. One known only from its log is not in fct_job_attempts."}
      - {name: job_id, data_type: string, description: "{{ doc('job_id') }}"}
      - {name: day, data_type: date, description: "{{ doc('day') }}"}
      - {name: bucket, data_type: string, description: "{{ doc('bucket') }}"}
      - {name: cause, data_type: string, description: "For slowdown: thermal, power_cap or straggler, where there is evidence. For other: between_steps, after_last_step, not_queued or suspended. For productive: unconfirmed, where it is not known to be kept. For idle: during_steps, where the job's other GPUs trained. Otherwise null."}
      - {name: interruption_id, data_type: string, description: "The interruption that this time is charged to, if any."}
      - {name: gpu_hours, data_type: double, description: "{{ doc('ledger_gpu_hours') }}"}
      - {name: hours, data_type: double, description: "{{ doc('ledger_hours') }}"}
      - {name: method, data_type: string, description: "{{ doc('ledger_method') }}"}
      - {name: low_share, data_type: double, description: "{{ doc('low_share') }}"}
      - {name: high_share, data_type: double, description: "{{ doc('high_share') }}"}
      - {name: mean_low_share, data_type: double, description: "{{ doc('mean_low_share') }}"}
      - {name: mean_high_share, data_type: double, description: "{{ doc('mean_high_share') }}"}
