models:
  - name: fct_log_coverage
    description: >
      One row per node, kind of log, and unbroken stretch in which such logs watched it.
    config:
      contract: {enforced: true}
    data_tests:
      - grain: {arguments: {key: [cluster, node, log, watched_from]}}
    columns:
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: node, data_type: string, description: "{{ doc('node') }}"}
      - {name: log, data_type: string, description: "One of kernel, fabric_manager, bmc and other. Only kernel logs count as watching for faults."}
      - {name: watched_from, data_type: timestamp, description: "The first line of the first file."}
      - {name: watched_to, data_type: timestamp, description: "The last line of the last file, or its --as-of."}
      - {name: last_line_at, data_type: timestamp, description: "The node's own last line."}
      - {name: files, data_type: bigint, description: "How many files make up the stretch."}

unit_tests:
  - name: a_short_pause_between_logs_is_bridged_and_a_long_one_is_not
    model: fct_log_coverage
    given:
      - input: ref('int_log_weeks')
        rows:
          - {node: n1, log: kernel, files: 1, watched_from: "2026-03-01", watched_to: "2026-03-05"}
          - {node: n1, log: kernel, files: 1, watched_from: "2026-03-06", watched_to: "2026-03-09"}
          - {node: n1, log: kernel, files: 1, watched_from: "2026-03-20", watched_to: "2026-03-21"}
    expect:
      rows:
        - {watched_from: "2026-03-01", watched_to: "2026-03-09", files: 2}
        - {watched_from: "2026-03-20", watched_to: "2026-03-21", files: 1}
