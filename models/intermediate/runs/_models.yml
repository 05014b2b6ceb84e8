models:
  - name: int_attempt_runs
    description: >
      The run of each attempt. Jobs that share a checkpoint folder form a chain, and chains that
      share a user and a name form a run.

  - name: int_folder_chains
    description: >
      Each job with a checkpoint folder, with the attributes of the whole chain of jobs that share
      the folder.

  - name: int_known_attempts
    description: Every attempt, whether it is in the job records or only in a training log.

  - name: int_name_links
    description: >
      Jobs that continue an earlier job of the same user and name, each with the first job of the
      series.

  - name: int_run_jobs
    description: Each job, with the attributes that could link it to other jobs of one run.

  - name: int_runs
    description: >
      One row per run in the goodput ledger, or beside it. Published as dim_runs, which describes
      the columns.
