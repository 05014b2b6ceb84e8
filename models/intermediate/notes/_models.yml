models:
  - name: int_clock_shifts
    description: >
      Clusters whose faults would explain clearly more failed jobs if shifted by whole or half
      hours, which suggests a wrong time zone.

  - name: int_exposure_notes
    description: Reasons to doubt each cluster's GPU-hours.

  - name: int_fault_findings
    description: Reasons to doubt some of each cluster's faults, errors or interruptions.

  - name: int_flawed_attempts
    description: The flaws in the record of each attempt.

  - name: int_flawed_faults
    description: The flaws in the record of each fault, error or interruption.

  - name: int_gpu_count_notes
    description: Findings about the number of GPUs that snapshots show in each cluster.

  - name: int_interruption_notes
    description: Reasons to doubt each cluster's count of interruptions.

  - name: int_job_findings
    description: Reasons to doubt each cluster's job records.

  - name: int_job_gaps
    description: >
      Periods in which a cluster has no job although some were expected, which may mean a missing
      export.

  - name: int_log_findings
    description: Findings about each cluster's fault logs.

  - name: int_slurm_node_notes
    description: Reasons to doubt Slurm's node records of each cluster.

  - name: int_telemetry_findings
    description: Findings about each cluster's telemetry.
