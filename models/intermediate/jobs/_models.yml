models:
  - name: int_array_task_numbers
    description: The job numbers that some record also shows as an array task, such as 7_2.

  - name: int_attempt_nodes
    description: >
      One row per attempt and node. Published as fct_attempt_nodes, which describes the columns.

  - name: int_attempt_places
    description: The platforms and blocks of the nodes that each attempt held.

  - name: int_attempts
    description: >
      The numbered attempts of each job. One that is still running gets a time to count up to.

  - name: int_first_gpu_jobs
    description: When the first job with a GPU began in each cluster.

  - name: int_held_nodes
    description: >
      The nodes of each attempt, as a join that is not stored. It is quicker than int_attempt_nodes
      when only some attempts or nodes are wanted.

  - name: int_job_aliases
    description: >
      Records that know an array task only by its own number, with the id, such as 7_2, that another
      record gives it.

  - name: int_job_attempts
    description: One row per attempt. Published as fct_job_attempts, which describes the columns.
    data_tests:
      - grain: {arguments: {key: [attempt_id]}}

  - name: int_job_homes
    description: >
      The cluster of each job record that names none, where other records or its nodes show it.

  - name: int_job_kills
    description: >
      One row per job and failed node that slurmctld.log blames for stopping or shrinking it.
      Published as fct_job_kills, which describes the columns.
    data_tests:
      - grain: {arguments: {key: [cluster, job_id, node, occurred_at]}}

  - name: int_job_nodes
    description: Every node that any attempt has held.

  - name: int_job_records
    description: Every job record, with the key that all records of that job share.

  - name: int_open_jobs
    description: >
      Jobs with an attempt that has not ended, each with the latest time in its cluster's records.

  - name: int_placed_jobs
    description: Every job record, with the cluster that it belongs to.
