models:
  - name: stg_raw_bmc_events
    description: The entries of BMC event logs, with unstated flags set to false.

  - name: stg_raw_cause_catalogue
    description: The workspace's own phrases for classing a cause.

  - name: stg_raw_changes
    description: The changes that operators made, with the key of each one's host list.

  - name: stg_raw_class_catalogue
    description: The workspace's own failure classes and owners.

  - name: stg_raw_collective_results
    description: >
      The results of nccl-tests by run and message size, with the key of each run's host list.

  - name: stg_raw_diagnostics
    description: The results of diagnostic tools, by test and GPU.

  - name: stg_raw_faults
    description: >
      The faults and planned work that a site lists, with the class that it gave as source_class.

  - name: stg_raw_feed_problems
    description: The sources that the last refresh found stale or broken.

  - name: stg_raw_firmware
    description: The versions that were installed or seen running, with unstated flags set to false.

  - name: stg_raw_gpu_errors
    description: The Xid, SXid and lost-GPU lines of every log, copies included.

  - name: stg_raw_gpu_sightings
    description: Which GPU was seen in which node, and when.

  - name: stg_raw_host_lists
    description: The node names that each host list expands to.

  - name: stg_raw_interruptions
    description: The operator's log of interruptions, with the class that it gave as source_class.

  - name: stg_raw_inventory
    description: The nodes and their periods of service, as each inventory lists them.

  - name: stg_raw_jobs
    description: >
      The job records of every export, with the columns that tell which records are of the same job.

  - name: stg_raw_lifetimes
    description: How long units lasted, with a duration worked out where only dates were given.

  - name: stg_raw_link_events
    description: Network links going down and coming up.

  - name: stg_raw_link_probes
    description: The samples of each link's latency or bandwidth, in the units that their files use.

  - name: stg_raw_log_spans
    description: Which nodes each log file covers, and for what period.

  - name: stg_raw_node_facts
    description: >
      What snapshots and topology files say about nodes, with unstated flags set to false.

  - name: stg_raw_node_mentions
    description: >
      The node names in every raw table except telemetry and log spans, which are too large to scan
      in each build.

  - name: stg_raw_overrides
    description: The corrections that people made to interruptions.

  - name: stg_raw_peak_catalogue
    description: The workspace's own peak TFLOPS, by platform and precision.

  - name: stg_raw_platform_catalogue
    description: The workspace's own platforms.

  - name: stg_raw_repairs
    description: The parts that were repaired or swapped, with their names in lower case.

  - name: stg_raw_slurm_job_kills
    description: The lines of slurmctld.log that name the node that stopped a job.

  - name: stg_raw_slurm_node_states
    description: >
      Slurm's node events, log lines and snapshot entries, with unstated flags set to false.

  - name: stg_raw_slurm_topology
    description: Slurm's blocks and switches, with their members.

  - name: stg_raw_sources
    description: The ingested files, each with the time of its export.

  - name: stg_raw_training_events
    description: The steps, saves, restores, starts and stops of training, copies included.

  - name: stg_raw_training_setups
    description: What each job trained and with what, from a table or its log.

  - name: stg_raw_validations
    description: The runs of checks, with the key of each one's host list.

  - name: stg_raw_xid_catalogue
    description: The workspace's own meanings of Xid and SXid codes.
