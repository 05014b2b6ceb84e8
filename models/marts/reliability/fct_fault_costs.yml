models:
  - name: fct_fault_costs
    description: >
      One row per fault of a node's own, with what it cost. The flaps of one fault add up.
    config:
      contract: {enforced: true}
    data_tests:
      - grain: {arguments: {key: [fault_id]}}
    columns:
      - {name: fault_id, data_type: string, description: "The fault; see fct_faults."}
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: node, data_type: string, description: "{{ doc('node') }}"}
      - {name: failed_at, data_type: timestamp, description: "When it began."}
      - {name: is_hardware, data_type: boolean, description: "As in fct_node_failures."}
      - {name: hours_down, data_type: double, description: "How long the node was out. Null while it still is, or where its return is unknown."}
      - {name: job_gpu_hours_lost, data_type: double, description: "What the goodput ledger charges to the jobs that it stopped: 0 if it stopped none, and null where no job records cover it."}
