models:
  - name: int_pauses
    description: >
      The pauses after which an attempt went on. Each is a rollback, a lost replica or a resize that
      halted training.

  - name: int_step_streaks
    description: >
      Runs of consecutive steps with no gap or other event, within one clock hour. Treating a run as
      one row makes sorting events cheap.

  - name: int_training_attempts
    description: >
      The attempts that have training events, from the scheduler's records or else from the log
      itself.

  - name: int_training_events
    description: >
      One row per training event. Published as fct_training_events, which describes the columns.
    data_tests:
      - grain: {arguments: {key: [source_id, source_line, job_id, event, started_at, step]}}

  - name: int_training_gaps
    description: >
      The gaps after a training step in which something happened, such as a restore, a crash, a step
      back, a resize or the end of the log.
