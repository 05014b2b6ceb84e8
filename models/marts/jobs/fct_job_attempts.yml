models:
  - name: fct_job_attempts
    description: >
      One row per attempt, which is one run of a job on one allocation, and per job that never
      started.
    config:
      contract: {enforced: true}
    columns:
      - {name: attempt_id, data_type: string, description: "An id that is the same in every build."}
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: job_id, data_type: string, description: "{{ doc('job_id') }}"}
      - {name: attempt, data_type: bigint, description: "{{ doc('attempt') }}"}
      - {name: run_id, data_type: string, description: "The stated run, else the cluster and the id of the run's first job."}
      - {name: job_name, data_type: string, description: "The name of the job."}
      - {name: user_name, data_type: string, description: "Who submitted it."}
      - {name: account, data_type: string, description: "The account charged."}
      - {name: workload, data_type: string, description: "The kind of work, as stated or by the setting workloads."}
      - {name: submitted_at, data_type: timestamp, description: "When it was submitted."}
      - {name: started_at, data_type: timestamp, description: "When it started. Null if it never did."}
      - {name: ended_at, data_type: timestamp, description: "When it ended. Null while it runs."}
      - {name: counted_until, data_type: timestamp, description: "Its end or, while it runs, the time of its export; with no Elapsed, the last time in its cluster's job records."}
      - {name: state, data_type: string, description: "The Slurm state."}
      - {name: gpus, data_type: bigint, description: "GPUs held. Null where the records do not say."}
      - {name: node_count, data_type: bigint, description: "Nodes held. Null where the record neither lists nor counts them."}
      - {name: gpu_hours, data_type: double, description: "GPUs × elapsed hours. Null where its GPUs are unknown."}
      - {name: outcome, data_type: string, description: "The state, but FAILED for a COMPLETED attempt with a step that was killed by a signal, or that failed near its end. Interruptions go by this."}
      - {name: elapsed_s, data_type: double, description: "Seconds run: the scheduler's Elapsed, which leaves out suspensions, else from its start to counted_until."}
      - {name: is_runaway, data_type: boolean, description: "It is still open a day past its time limit or, with none, after runaway_days."}
      - {name: job_id_raw, data_type: string, description: "Slurm's own number for it, which differs from job_id for array tasks and heterogeneous jobs."}
      - {name: partition_name, data_type: string, description: "The Slurm partition."}
      - {name: qos, data_type: string, description: "The Slurm quality of service."}
      - {name: gpu_type, data_type: string, description: "The type of its GPUs, where accounting names just one."}
      - {name: exit_code, data_type: bigint, description: "The script's exit status as recorded. Up to Slurm 25.05, sacct prints 137 as 9."}
      - {name: exit_signal, data_type: bigint, description: "The signal that ended the script, or 0."}
      - {name: cancelled_by, data_type: string, description: "Who cancelled it: a uid from sacct's text, a name from its JSON."}
      - {name: failed_node, data_type: string, description: "The node whose failure ended it, where Slurm names one."}
      - {name: restarts, data_type: bigint, description: "How often Slurm had restarted the job before this attempt."}
      - {name: suspended_s, data_type: bigint, description: "Seconds suspended."}
      - {name: time_limit_s, data_type: bigint, description: "Its time limit. Null if it has none of its own."}
      - {name: array_tasks, data_type: bigint, description: "How many tasks of an array this row stands for, where they never started."}
      - {name: failed_steps, data_type: bigint, description: "Steps that failed or were killed. Null where none is on record."}
      - {name: step_signal, data_type: bigint, description: "The signal that killed a step; of several, the last. Null where none is on record."}
      - {name: step_failed_at, data_type: timestamp, description: "When the last failed step ended."}
      - {name: standby_gpus, data_type: bigint, description: "How many of its GPUs were held as spares, by its record or the settings. They are in gpus and gpu_hours, but in no rate. Null where its GPUs are unknown."}
      - {name: source_id, data_type: string, description: "{{ doc('source_id') }}"}
      - {name: source_line, data_type: bigint, description: "{{ doc('source_line') }}"}
