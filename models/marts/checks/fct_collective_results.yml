models:
  - name: fct_collective_results
    description: >
      One row per run of nccl-tests and line of results. A run with none has one row, with no size.
    config:
      contract: {enforced: true}
    columns:
      - {name: check_id, data_type: string, description: "{{ doc('check_id') }}"}
      - {name: result_no, data_type: bigint, description: "The line's place in its run, from 1."}
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: node_set_id, data_type: string, description: "The same for runs on the same nodes. Null where the log names none."}
      - {name: test, data_type: string, description: "The collective, such as `all_reduce`."}
      - {name: started_at, data_type: timestamp, description: "When the run began. For a log with no time, that of the earliest file that holds it."}
      - {name: hosts, data_type: bigint, description: "Hosts in the run."}
      - {name: ranks, data_type: bigint, description: "Ranks in the run."}
      - {name: rank_groups, data_type: bigint, description: "Communicators that the ranks were split into."}
      - {name: device, data_type: string, description: "The model of GPU, as printed."}
      - {name: nccl_version, data_type: string, description: "The library's version, as printed."}
      - {name: status, data_type: string, description: "Of the run: `pass`, `fail`, or `error` where the output stops short."}
      - {name: failure_kind, data_type: string, description: "What the failure's text points to: `hardware`, `setup` or `unknown`."}
      - {name: message, data_type: string, description: "The line that says how the run failed."}
      - {name: average_busbw_gb_s, data_type: double, description: "The run's printed average over all its sizes."}
      - {name: size_bytes, data_type: bigint, description: "The size of the message."}
      - {name: data_type, data_type: string, description: "Its type."}
      - {name: redop, data_type: string, description: "The reduction."}
      - {name: time_us, data_type: double, description: "The mean time of one operation, out of place."}
      - {name: algbw_gb_s, data_type: double, description: "Algorithm bandwidth, out of place."}
      - {name: busbw_gb_s, data_type: double, description: "Bus bandwidth, out of place."}
      - {name: in_place_time_us, data_type: double, description: "The mean time in place."}
      - {name: in_place_busbw_gb_s, data_type: double, description: "Bus bandwidth in place."}
      - {name: wrong, data_type: double, description: "Wrong values, in and out of place. Null where they were not counted."}
      - {name: source_id, data_type: string, description: "{{ doc('source_id') }}"}
      - {name: source_line, data_type: bigint, description: "{{ doc('source_line') }}"}
