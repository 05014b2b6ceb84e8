models:
  - name: dim_clusters
    description: >
      One row per cluster.
    config:
      contract: {enforced: true}
    columns:
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: basis, data_type: string, description: "{{ doc('basis') }}"}
      - {name: observed_from, data_type: date, description: "The first day on which an interruption could have been seen."}
      - {name: observed_to, data_type: date, description: "The day after the last."}
      - {name: has_fault_records, data_type: boolean, description: "Whether it has listed faults, drains or kernel logs."}
      - {name: has_availability, data_type: boolean, description: "Whether it has an inventory, and listed faults with ends or enough logs for the window."}
      - {name: simulated, data_type: boolean, description: "{{ doc('simulated') }}"}
      - {name: has_listed_faults, data_type: boolean, description: "Whether any source lists its faults or drains."}
      - {name: log_coverage, data_type: double, description: "The share of its GPU nodes' days that kernel logs cover, in the window of its jobs or else of those logs. Null with no log."}
      - {name: counts_logged_nodes_only, data_type: boolean, description: "Whether too few logs are its only source, so that nodes with none are blind spots."}
