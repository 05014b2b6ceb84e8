models:
  - name: fct_attribution_gaps
    description: >
      One row per stop whose cause is not known, with the inputs that were missing when it happened.
    config:
      contract: {enforced: true}
    columns:
      - {name: stop_id, data_type: string, description: "The interruption's id, or the id that the stop would have as one."}
      - {name: kind, data_type: string, description: "One of unattributed (a counted interruption with no class), unexplained_failure (FAILED or REQUEUED with no evidence either way) and unexplained_rollback."}
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: occurred_at, data_type: timestamp, description: "When it stopped."}
      - {name: attempt_id, data_type: string, description: "{{ doc('attempt_id') }}"}
      - {name: job_id, data_type: string, description: "{{ doc('job_id') }}"}
      - {name: node, data_type: string, description: "The node at fault, where one is known."}
      - {name: cause, data_type: string, description: "Wording that no catalogue could class."}
      - {name: lacks_nodes, data_type: boolean, description: "No record says which nodes it ran on."}
      - {name: lacks_fault_list, data_type: boolean, description: "No node events or table of faults cover that day."}
      - {name: lacks_kernel_log, data_type: boolean, description: "No kernel log watched the node at fault or, where none is known, one of the job's nodes."}
      - {name: lacks_bmc_log, data_type: boolean, description: "The same for BMC logs."}
      - {name: lacks_training_log, data_type: boolean, description: "The attempt has no training events, so a hang would not show."}
