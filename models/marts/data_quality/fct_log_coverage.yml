models:
  - name: fct_log_coverage
    description: >
      One row per node, kind of log, and unbroken stretch in which such logs watched it.
    config:
      contract: {enforced: true}
    columns:
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: node, data_type: string, description: "{{ doc('node') }}"}
      - {name: log, data_type: string, description: "One of kernel, fabric_manager, bmc and other. Only kernel logs count as watching for faults."}
      - {name: watched_from, data_type: timestamp, description: "The first line of the first file."}
      - {name: watched_to, data_type: timestamp, description: "The last line of the last file, or its --as-of."}
      - {name: last_line_at, data_type: timestamp, description: "The node's own last line."}
      - {name: files, data_type: bigint, description: "How many files make up the stretch."}
