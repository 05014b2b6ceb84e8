models:
  - name: dim_runs
    description: >
      One row per run in the goodput ledger, or beside it. Where its attempts differ, the latest names it.
    config:
      contract: {enforced: true}
    columns:
      - {name: run_id, data_type: string, description: "The stated run, else the cluster and the id of the run's first job."}
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: job_name, data_type: string, description: "The name of its jobs."}
      - {name: user_name, data_type: string, description: "Who submitted them."}
      - {name: team, data_type: string, description: "The account charged."}
      - {name: workload, data_type: string, description: "The kind of work, by the job records or the setting workloads."}
      - {name: started_at, data_type: timestamp, description: "The start of its first attempt."}
      - {name: ended_at, data_type: timestamp, description: "The last time that it is known to have run."}
      - {name: attempts, data_type: bigint, description: "How many attempts it made."}
      - {name: gpus, data_type: bigint, description: "The most GPUs that an attempt had, less standby. Null where no record or log says."}
      - {name: target_goodput, data_type: double, description: "The target for pre-training or reinforcement learning. Null for other workloads."}
      - {name: held_gpu_hours, data_type: double, description: "The GPU-hours of its attempts, without the waits between them."}
      - {name: is_training, data_type: boolean, description: "False for an evaluation or another run that never trained, whose time is in fct_outside_goodput."}
