models:
  - name: int_counted_stretches
    description: >
      The stretches of each measured attempt, with their length without pauses and the number of
      steps made.

  - name: int_estimate_assumptions
    description: >
      The assumptions of the goodput estimate as columns, for each cluster and for each run that
      calibrates its own.

  - name: int_estimated_legs
    description: >
      For attempts with no training log, an estimate of when each leg began work, last saved and
      stopped. A leg lies between two starts or rollbacks.

  - name: int_goodput_assumptions
    description: >
      One row per assumption and cluster with estimated attempts, and per assumption and run that
      calibrates its own. Published as mart_goodput_assumptions, which describes the columns.

  - name: int_idle_attempts
    description: The time for which each attempt's GPUs are known to have been idle, by day.

  - name: int_idle_gpus
    description: >
      For each node and day, the stretches in which a constant number of its GPUs was idle.

  - name: int_ledger_events
    description: >
      The training events that the ledger needs for measured attempts. A streak of steps is one row.

  - name: int_measured_losses
    description: >
      The value that each assumption of the estimate really had in each measured attempt. These
      calibrate the estimates.

  - name: int_numbered_attempts
    description: >
      A number for each attempt of a run that has a measured attempt. Steps sort faster by these
      numbers than by ids.

  - name: int_pace_groups
    description: >
      For each measured attempt, the attributes that another must share for their speeds to be
      compared.

  - name: int_pace_windows
    description: >
      The expected pace of each window of an attempt's timed steps, in seconds per token, or per
      step if no tokens are logged.

  - name: int_progress_marks
    description: Every record of which step a measured attempt had reached at what time.

  - name: int_replica_periods
    description: >
      The periods in which a measured attempt had a constant number of data-parallel replicas.

  - name: int_slow_causes
    description: The cause of an attempt's slowdown on each day, where one is known.

  - name: int_step_baselines
    description: The expected and the actual step time of each measured attempt.

  - name: int_step_pieces
    description: >
      The pieces of training that are each judged slow or lost. A piece is one row of a streak of
      steps, or else a whole stretch.

  - name: int_training_legs
    description: >
      For each leg of a measured attempt, the step that it resumed from, the step that it reached,
      and how much of that the run kept.

  - name: int_training_slices
    description: >
      The stretches of measured attempts, cut at midnight and wherever a save, a restore or a change
      of replicas begins or ends.

  - name: int_training_stretches
    description: >
      For each stretch of a measured attempt, the shares of its time that were productive, slow and
      lost.
