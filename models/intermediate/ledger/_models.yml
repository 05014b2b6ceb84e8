models:
  - name: int_attempt_goodput
    description: >
      One row per attempt, day, bucket, cause and interruption charged. Published as
      fct_attempt_goodput, which describes the columns.

  - name: int_attempt_ledger
    description: >
      All of each attempt's time by day, bucket, cause and interruption, including the time that is
      outside goodput.

  - name: int_charged_spans
    description: >
      The spans of the goodput ledger, each with the interruption that it is charged to, if any.

  - name: int_goodput
    description: >
      One row per run, day and bucket; two where its attempts that day differ in cluster or method.
      Published as fct_goodput, which describes the columns.

  - name: int_ledger_attempts
    description: >
      The attempts in the goodput ledger, with how each ended and whether its time is measured or
      estimated.

  - name: int_measured_spans
    description: The time of each measured attempt by leg, day, number of replicas and bucket.

  - name: int_run_days
    description: >
      Each run and day in the goodput ledger, with the pool of runs that mart_goodput_pooled sums it
      into.

  - name: int_scheduled_spans
    description: >
      The time that only job records account for, by day. That is the waits between a run's
      attempts, and all of each attempt with no training log.

  - name: int_waits
    description: The waits between each attempt and the previous attempt of its run, by kind.
