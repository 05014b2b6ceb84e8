# The runner lays these out before dbt starts. Their columns are declared in ingest/tables/.
sources:
  - name: raw
    schema: "{{ var('raw_schema', 'raw') }}"
    tables:
      - {name: sources, description: "The manifest: one row per ingested file."}
      - {name: feed_problems, description: The sources that the last refresh found stale or broken.}
      - {name: cause_catalogue, description: The workspace's catalogues/causes.csv.}
      - {name: class_catalogue, description: The workspace's catalogues/classes.csv.}
      - {name: overrides, description: The workspace's overrides.csv.}
      - {name: node_mentions, description: "Each cluster and node in any raw table that has both, but for telemetry."}
      - {name: host_lists, description: The nodes of each distinct host list.}
      - {name: inventory, description: Nodes and their spells of service.}
      - {name: node_facts, description: What snapshots and topology files say of a node.}
      - {name: faults, description: Faults and planned work as a site lists them.}
      - {name: interruptions, description: An operator's log of interruptions.}
      - {name: jobs, description: Job records.}
      - {name: changes, description: "Changes that operators made, as each file has them."}
      - {name: validations, description: "Runs of checks, each on a host list."}
      - {name: collective_results, description: "What nccl-tests printed, per run and message size."}
      - {name: link_probes, description: "Samples of a link's latency or bandwidth."}
      - {name: gpu_errors, description: "Xid, SXid and lost-GPU lines, as each log has them."}
      - {name: log_spans, description: "Which nodes each log watched, and when."}
      - {name: link_events, description: Network links going down and coming up.}
      - {name: bmc_events, description: Entries of BMC event logs.}
      - {name: xid_catalogue, description: The workspace's catalogues/xids.csv.}
      - {name: slurm_node_states, description: "Slurm's node events, log lines and snapshots."}
      - {name: slurm_job_kills, description: Log lines that name the node that stopped a job.}
      - {name: slurm_topology, description: "Blocks and switches, with their members."}
      - {name: repairs, description: Parts repaired or swapped.}
      - {name: lifetimes, description: How long units lasted.}
      - {name: platform_catalogue, description: The workspace's catalogues/platforms.csv.}
      - {name: peak_catalogue, description: The workspace's catalogues/peaks.csv.}
      - {name: gpu_sightings, description: "Which GPU was seen where, and when."}
      - {name: firmware, description: "Versions that were installed, or seen running."}
      - {name: diagnostics, description: "Results of diagnostic tools, per test and GPU."}
      - {name: telemetry, description: "Samples of metrics, as their sources name them."}
      - {name: training_events, description: "Steps, saves, restores, starts and stops, as each file has them."}
      - {name: training_setups, description: "What each job trained and with what, from a table or its log."}
