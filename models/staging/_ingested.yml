# The tables that ingest writes. A test holds their columns equal to those in ingest/tables/.
sources:
  - name: raw
    schema: "{{ var('raw_schema', 'raw') }}"
    tables:
      - name: bmc_events
        description: Entries of BMC event logs.
        columns:
          - {name: cluster, data_type: varchar}
          - {name: node, data_type: varchar}
          - {name: occurred_at, data_type: timestamp}
          - {name: stated_time, data_type: varchar}
          - {name: is_clock_impossible, data_type: boolean}
          - {name: entry_id, data_type: varchar}
          - {name: category, data_type: varchar}
          - {name: severity, data_type: varchar}
          - {name: is_recovery, data_type: boolean}
          - {name: component, data_type: varchar}
          - {name: code, data_type: bigint}
          - {name: reading, data_type: double}
          - {name: threshold, data_type: double}
          - {name: message_id, data_type: varchar}
          - {name: message, data_type: varchar}
          - {name: source_id, data_type: varchar}
          - {name: source_line, data_type: bigint}

      - name: changes
        description: "Changes that operators made, as each file has them."
        columns:
          - {name: cluster, data_type: varchar}
          - {name: name, data_type: varchar}
          - {name: started_at, data_type: timestamp}
          - {name: nodes, data_type: varchar}
          - {name: source_id, data_type: varchar}
          - {name: source_line, data_type: bigint}

      - name: collective_results
        description: "What nccl-tests printed, per run and message size."
        columns:
          - {name: cluster, data_type: varchar}
          - {name: run_key, data_type: varchar}
          - {name: nodes, data_type: varchar}
          - {name: test, data_type: varchar}
          - {name: started_at, data_type: timestamp}
          - {name: hosts, data_type: bigint}
          - {name: ranks, data_type: bigint}
          - {name: rank_groups, data_type: bigint}
          - {name: device, data_type: varchar}
          - {name: nccl_version, data_type: varchar}
          - {name: status, data_type: varchar}
          - {name: failure_kind, data_type: varchar}
          - {name: message, data_type: varchar}
          - {name: average_busbw_gb_s, data_type: double}
          - {name: size_bytes, data_type: bigint}
          - {name: data_type, data_type: varchar}
          - {name: redop, data_type: varchar}
          - {name: time_us, data_type: double}
          - {name: algbw_gb_s, data_type: double}
          - {name: busbw_gb_s, data_type: double}
          - {name: in_place_time_us, data_type: double}
          - {name: in_place_busbw_gb_s, data_type: double}
          - {name: wrong, data_type: double}
          - {name: source_id, data_type: varchar}
          - {name: source_line, data_type: bigint}

      - name: diagnostics
        description: "Results of diagnostic tools, per test and GPU."
        columns:
          - {name: cluster, data_type: varchar}
          - {name: node, data_type: varchar}
          - {name: started_at, data_type: timestamp}
          - {name: category, data_type: varchar}
          - {name: test, data_type: varchar}
          - {name: gpu, data_type: varchar}
          - {name: status, data_type: varchar}
          - {name: failure_kind, data_type: varchar}
          - {name: error_codes, data_type: varchar}
          - {name: message, data_type: varchar}
          - {name: source_id, data_type: varchar}
          - {name: source_line, data_type: bigint}

      - name: faults
        description: Faults and planned work as a site lists them.
        columns:
          - {name: cluster, data_type: varchar}
          - {name: node, data_type: varchar}
          - {name: switch, data_type: varchar}
          - {name: domain, data_type: varchar}
          - {name: rack, data_type: varchar}
          - {name: building, data_type: varchar}
          - {name: filesystem, data_type: varchar}
          - {name: started_at, data_type: timestamp}
          - {name: ended_at, data_type: timestamp}
          - {name: failure_class, data_type: varchar}
          - {name: description, data_type: varchar}
          - {name: gpu, data_type: varchar}
          - {name: planned, data_type: boolean}
          - {name: source_level, data_type: varchar}
          - {name: end_is_unknown, data_type: boolean}
          - {name: source_id, data_type: varchar}
          - {name: source_line, data_type: bigint}

      - name: firmware
        description: "Versions that were installed, or seen running."
        columns:
          - {name: cluster, data_type: varchar}
          - {name: node, data_type: varchar}
          - {name: component, data_type: varchar}
          - {name: version, data_type: varchar}
          - {name: installed_at, data_type: timestamp}
          - {name: started_at, data_type: timestamp}
          - {name: is_observed, data_type: boolean}
          - {name: is_partial, data_type: boolean}
          - {name: source_id, data_type: varchar}
          - {name: source_line, data_type: bigint}

      - name: gpu_errors
        description: "Xid, SXid and lost-GPU lines, as each log has them."
        columns:
          - {name: cluster, data_type: varchar}
          - {name: node, data_type: varchar}
          - {name: occurred_at, data_type: timestamp}
          - {name: uptime_s, data_type: double}
          - {name: clock, data_type: varchar}
          - {name: is_clock_impossible, data_type: boolean}
          - {name: log, data_type: varchar}
          - {name: kind, data_type: varchar}
          - {name: code, data_type: bigint}
          - {name: pci_address, data_type: varchar}
          - {name: gpu_instance, data_type: bigint}
          - {name: compute_instance, data_type: bigint}
          - {name: pid, data_type: bigint}
          - {name: process, data_type: varchar}
          - {name: unit, data_type: varchar}
          - {name: severity, data_type: varchar}
          - {name: link, data_type: bigint}
          - {name: sub_code, data_type: bigint}
          - {name: is_injected, data_type: boolean}
          - {name: caused_by_code, data_type: bigint}
          - {name: repeats, data_type: bigint}
          - {name: message, data_type: varchar}
          - {name: source_id, data_type: varchar}
          - {name: source_line, data_type: bigint}

      - name: gpu_sightings
        description: "Which GPU was seen where, and when."
        columns:
          - {name: cluster, data_type: varchar}
          - {name: node, data_type: varchar}
          - {name: observed_at, data_type: timestamp}
          - {name: pci_address, data_type: varchar}
          - {name: gpu, data_type: varchar}
          - {name: gpu_uuid, data_type: varchar}
          - {name: serial, data_type: varchar}
          - {name: model, data_type: varchar}
          - {name: part_number, data_type: varchar}
          - {name: driver_version, data_type: varchar}
          - {name: source_id, data_type: varchar}
          - {name: source_line, data_type: bigint}

      - name: host_lists
        description: The nodes of each distinct host list.
        columns:
          - {name: host_list_key, data_type: varchar}
          - {name: node, data_type: varchar}
          - {name: source_id, data_type: varchar}
          - {name: source_line, data_type: bigint}

      - name: interruptions
        description: An operator's log of interruptions.
        columns:
          - {name: cluster, data_type: varchar}
          - {name: occurred_at, data_type: timestamp}
          - {name: cause, data_type: varchar}
          - {name: job_id, data_type: varchar}
          - {name: node, data_type: varchar}
          - {name: recovered_at, data_type: timestamp}
          - {name: failure_class, data_type: varchar}
          - {name: source_id, data_type: varchar}
          - {name: source_line, data_type: bigint}

      - name: inventory
        description: Nodes and their spells of service.
        columns:
          - {name: cluster, data_type: varchar}
          - {name: node, data_type: varchar}
          - {name: gpus, data_type: bigint}
          - {name: platform, data_type: varchar}
          - {name: domain, data_type: varchar}
          - {name: rack, data_type: varchar}
          - {name: pod, data_type: varchar}
          - {name: building, data_type: varchar}
          - {name: manufacturer, data_type: varchar}
          - {name: in_service_from, data_type: timestamp}
          - {name: in_service_to, data_type: timestamp}
          - {name: attributes, data_type: "struct(name varchar, value varchar)[]"}
          - {name: source_id, data_type: varchar}
          - {name: source_line, data_type: bigint}

      - name: jobs
        description: Job records.
        columns:
          - {name: cluster, data_type: varchar}
          - {name: job_id, data_type: varchar}
          - {name: submitted_at, data_type: timestamp}
          - {name: started_at, data_type: timestamp}
          - {name: ended_at, data_type: timestamp}
          - {name: state, data_type: varchar}
          - {name: gpus, data_type: bigint}
          - {name: standby_gpus, data_type: bigint}
          - {name: nodes, data_type: varchar}
          - {name: run_id, data_type: varchar}
          - {name: job_name, data_type: varchar}
          - {name: user_name, data_type: varchar}
          - {name: account, data_type: varchar}
          - {name: workload, data_type: varchar}
          - {name: recorded_by, data_type: varchar}
          - {name: job_id_raw, data_type: varchar}
          - {name: partition_name, data_type: varchar}
          - {name: qos, data_type: varchar}
          - {name: gpu_type, data_type: varchar}
          - {name: exit_code, data_type: bigint}
          - {name: exit_signal, data_type: bigint}
          - {name: cancelled_by, data_type: varchar}
          - {name: failed_node, data_type: varchar}
          - {name: restarts, data_type: bigint}
          - {name: elapsed_s, data_type: bigint}
          - {name: suspended_s, data_type: bigint}
          - {name: time_limit_s, data_type: bigint}
          - {name: node_count, data_type: bigint}
          - {name: array_tasks, data_type: bigint}
          - {name: failed_steps, data_type: bigint}
          - {name: step_signal, data_type: bigint}
          - {name: step_failed_at, data_type: timestamp}
          - {name: source_id, data_type: varchar}
          - {name: source_line, data_type: bigint}

      - name: lifetimes
        description: How long units lasted.
        columns:
          - {name: cluster, data_type: varchar}
          - {name: unit, data_type: varchar}
          - {name: failed, data_type: boolean}
          - {name: duration_s, data_type: double}
          - {name: started_at, data_type: timestamp}
          - {name: ended_at, data_type: timestamp}
          - {name: observed_at, data_type: timestamp}
          - {name: attributes, data_type: "struct(name varchar, value varchar)[]"}
          - {name: source_id, data_type: varchar}
          - {name: source_line, data_type: bigint}

      - name: link_events
        description: Network links going down and coming up.
        columns:
          - {name: cluster, data_type: varchar}
          - {name: node, data_type: varchar}
          - {name: occurred_at, data_type: timestamp}
          - {name: link, data_type: varchar}
          - {name: event, data_type: varchar}
          - {name: tier, data_type: varchar}
          - {name: building, data_type: varchar}
          - {name: repeats, data_type: bigint}
          - {name: source_id, data_type: varchar}
          - {name: source_line, data_type: bigint}

      - name: link_probes
        description: "Samples of a link's latency or bandwidth."
        columns:
          - {name: cluster, data_type: varchar}
          - {name: node, data_type: varchar}
          - {name: probed_at, data_type: timestamp}
          - {name: link, data_type: varchar}
          - {name: value, data_type: double}
          - {name: unit, data_type: varchar}
          - {name: gpu, data_type: varchar}
          - {name: channel, data_type: varchar}
          - {name: kind, data_type: varchar}
          - {name: probe, data_type: varchar}
          - {name: size_bytes, data_type: bigint}
          - {name: source_id, data_type: varchar}
          - {name: source_line, data_type: bigint}

      - name: log_spans
        description: "Which nodes each log watched, and when."
        columns:
          - {name: cluster, data_type: varchar}
          - {name: node, data_type: varchar}
          - {name: log, data_type: varchar}
          - {name: watched_from, data_type: timestamp}
          - {name: watched_to, data_type: timestamp}
          - {name: first_line_at, data_type: timestamp}
          - {name: last_line_at, data_type: timestamp}
          - {name: lines, data_type: bigint}
          - {name: dropped_lines, data_type: bigint}
          - {name: source_id, data_type: varchar}
          - {name: source_line, data_type: bigint}

      - name: node_facts
        description: What snapshots and topology files say of a node.
        columns:
          - {name: cluster, data_type: varchar}
          - {name: node, data_type: varchar}
          - {name: observed_at, data_type: timestamp}
          - {name: attribute, data_type: varchar}
          - {name: value, data_type: varchar}
          - {name: is_observed, data_type: boolean}
          - {name: source_id, data_type: varchar}
          - {name: source_line, data_type: bigint}

      - name: repairs
        description: Parts repaired or swapped.
        columns:
          - {name: cluster, data_type: varchar}
          - {name: node, data_type: varchar}
          - {name: part, data_type: varchar}
          - {name: repaired_at, data_type: timestamp}
          - {name: serial_out, data_type: varchar}
          - {name: serial_in, data_type: varchar}
          - {name: reason, data_type: varchar}
          - {name: validated_at, data_type: timestamp}
          - {name: released_at, data_type: timestamp}
          - {name: supplier, data_type: varchar}
          - {name: rma, data_type: varchar}
          - {name: outcome, data_type: varchar}
          - {name: source_id, data_type: varchar}
          - {name: source_line, data_type: bigint}

      - name: slurm_job_kills
        description: Log lines that name the node that stopped a job.
        columns:
          - {name: cluster, data_type: varchar}
          - {name: node, data_type: varchar}
          - {name: occurred_at, data_type: timestamp}
          - {name: job_id, data_type: varchar}
          - {name: raw_job_id, data_type: varchar}
          - {name: action, data_type: varchar}
          - {name: source_id, data_type: varchar}
          - {name: source_line, data_type: bigint}

      - name: slurm_node_states
        description: "Slurm's node events, log lines and snapshots."
        columns:
          - {name: cluster, data_type: varchar}
          - {name: node, data_type: varchar}
          - {name: origin, data_type: varchar}
          - {name: state, data_type: varchar}
          - {name: condition, data_type: varchar}
          - {name: is_dead, data_type: boolean}
          - {name: in_maintenance, data_type: boolean}
          - {name: started_at, data_type: timestamp}
          - {name: ended_at, data_type: timestamp}
          - {name: reason, data_type: varchar}
          - {name: reason_is_cut, data_type: boolean}
          - {name: set_by, data_type: varchar}
          - {name: observed_from, data_type: timestamp}
          - {name: observed_at, data_type: timestamp}
          - {name: source_id, data_type: varchar}
          - {name: source_line, data_type: bigint}

      - name: slurm_topology
        description: "Blocks and switches, with their members."
        columns:
          - {name: cluster, data_type: varchar}
          - {name: topology, data_type: varchar}
          - {name: kind, data_type: varchar}
          - {name: name, data_type: varchar}
          - {name: position, data_type: bigint}
          - {name: block_sizes, data_type: varchar}
          - {name: node, data_type: varchar}
          - {name: child_switch, data_type: varchar}
          - {name: source_id, data_type: varchar}
          - {name: source_line, data_type: bigint}

      - name: telemetry
        description: "Samples of metrics, as their sources name them."
        columns:
          - {name: cluster, data_type: varchar}
          - {name: node, data_type: varchar}
          - {name: ts, data_type: timestamp}
          - {name: metric, data_type: varchar}
          - {name: value, data_type: double}
          - {name: gpu, data_type: varchar}
          - {name: link, data_type: varchar}
          - {name: gpu_uuid, data_type: varchar}
          - {name: pci_address, data_type: varchar}
          - {name: labels, data_type: varchar}
          - {name: source_id, data_type: varchar}
          - {name: source_line, data_type: bigint}

      - name: training_events
        description: "Steps, saves, restores, starts and stops, as each file has them."
        columns:
          - {name: cluster, data_type: varchar}
          - {name: job_id, data_type: varchar}
          - {name: event, data_type: varchar}
          - {name: started_at, data_type: timestamp}
          - {name: ended_at, data_type: timestamp}
          - {name: step, data_type: bigint}
          - {name: steps, data_type: bigint}
          - {name: replicas, data_type: bigint}
          - {name: tokens, data_type: double}
          - {name: tflops_per_gpu, data_type: double}
          - {name: is_blocking, data_type: boolean}
          - {name: succeeded, data_type: boolean}
          - {name: recorded_by, data_type: varchar}
          - {name: step_s, data_type: double}
          - {name: gpus, data_type: bigint}
          - {name: checkpoint_dir, data_type: varchar}
          - {name: timeout_s, data_type: double}
          - {name: is_time_inferred, data_type: boolean}
          - {name: detail, data_type: varchar}
          - {name: source_id, data_type: varchar}
          - {name: source_line, data_type: bigint}

      - name: training_setups
        description: "What each job trained and with what, from a table or its log."
        columns:
          - {name: cluster, data_type: varchar}
          - {name: job_id, data_type: varchar}
          - {name: valid_from, data_type: timestamp}
          - {name: model, data_type: varchar}
          - {name: software, data_type: varchar}
          - {name: precision, data_type: varchar}
          - {name: platform, data_type: varchar}
          - {name: parameters, data_type: double}
          - {name: flops_per_token, data_type: double}
          - {name: global_batch, data_type: bigint}
          - {name: sequence_length, data_type: bigint}
          - {name: recorded_by, data_type: varchar}
          - {name: nodes, data_type: bigint}
          - {name: timed_s, data_type: double}
          - {name: status, data_type: varchar}
          - {name: gpus_assumption, data_type: varchar}
          - {name: platform_assumption, data_type: varchar}
          - {name: source_id, data_type: varchar}
          - {name: source_line, data_type: bigint}

      - name: validations
        description: "Runs of checks, each on a host list."
        columns:
          - {name: cluster, data_type: varchar}
          - {name: nodes, data_type: varchar}
          - {name: test, data_type: varchar}
          - {name: started_at, data_type: timestamp}
          - {name: status, data_type: varchar}
          - {name: level, data_type: varchar}
          - {name: value, data_type: double}
          - {name: unit, data_type: varchar}
          - {name: better, data_type: varchar}
          - {name: gpu, data_type: varchar}
          - {name: message, data_type: varchar}
          - {name: source_id, data_type: varchar}
          - {name: source_line, data_type: bigint}
