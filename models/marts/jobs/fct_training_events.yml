models:
  - name: fct_training_events
    description: >
      One row per training event, however many files or ranks reported it. A `step` row covers the
      steps up to and including `step`, from the start of the first to the end of the last. A
      `checkpoint` saves the state after `step`, and a `restore` loads it; a fine-tune loads step 0.
      `job_start` is a launch of the training processes, `training_start` the start of their loop,
      `watchdog_timeout` a hang from when work stopped to when it was noticed, `crash` a fatal
      error, and `job_end` an exit or a cancellation, good or bad. A log that just stops has none
      of the last three.
    config:
      contract: {enforced: true}
    columns:
      - {name: cluster, data_type: string, description: "As stated, else the one cluster that knows the job id, else default."}
      - {name: job_id, data_type: string, description: "{{ doc('job_id') }}"}
      - {name: attempt_id, data_type: string, description: "The attempt that was running, give or take training_skew_seconds, so an event can lie just outside it. A job with no record has attempts made from its log, which fct_job_attempts lacks. Null where the job is on record but was not running then."}
      - {name: event, data_type: string, description: "step, checkpoint, restore, replica_lost, replica_joined, job_start, training_start, watchdog_timeout, crash or job_end."}
      - {name: started_at, data_type: timestamp, description: "Never null. For a watchdog_timeout, when work stopped: its stamp less the timeout. Where a log gives only the end of a save or a restore, it equals ended_at."}
      - name: ended_at
        data_type: timestamp
        description: >
          Equal to started_at for job_start, training_start, crash and job_end, and the stamp for a
          watchdog_timeout. Null for a step: a plain table gave only its start, so it ran until the
          next event at most. Null for a checkpoint or restore: if succeeded is true, a plain table
          gave no length; otherwise the log never saw it finish, and it took the rest of the
          attempt or an unknown part of it. Null for replica_lost and replica_joined: they are instants.
      - {name: step, data_type: bigint, description: "The last step that the row covers, or the step saved or loaded. Null where the file does not say."}
      - {name: steps, data_type: bigint, description: "How many steps lie between started_at and ended_at of a step row. Null where the file does not say: then the row times one step, and any steps since the previous row went unlogged."}
      - {name: step_s, data_type: double, description: "The mean step time that the log gives, without saves. Null in plain tables."}
      - {name: is_blocking, data_type: boolean, description: "For a checkpoint: training waited from started_at to ended_at. False for the background part of an asynchronous save, which is complete at ended_at. Null for other events."}
      - {name: succeeded, data_type: boolean, description: "For a checkpoint or restore: true if it finished, false if the job died in it, null if the log stops first. Null for other events."}
      - {name: replicas, data_type: bigint, description: "Data-parallel replicas active after the event, where the file says."}
      - {name: tokens, data_type: double, description: "Tokens trained on in the steps of this row."}
      - {name: tflops_per_gpu, data_type: double, description: "Throughput as logged, in TFLOP/s per GPU."}
      - {name: gpus, data_type: bigint, description: "The log's world size, else --nodes × --gpus-per-node."}
      - {name: checkpoint_dir, data_type: string, description: "The folder saved to or loaded from; for a job_start, the one it will save to."}
      - {name: timeout_s, data_type: double, description: "The watchdog's timeout."}
      - {name: is_time_inferred, data_type: boolean, description: "The line had no stamp, so its times come from its neighbours and the logged durations."}
      - {name: detail, data_type: string, description: "The log's words: the error, the reason for an exit, or the collective that hung."}
      - {name: source_id, data_type: string, description: "{{ doc('source_id') }}"}
      - {name: source_line, data_type: bigint, description: "{{ doc('source_line') }}"}
