models:
  - name: dim_node_states
    description: >
      One row per node that Slurm's records name, with the state in which it was last seen.
    config:
      contract: {enforced: true}
    columns:
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: node, data_type: string, description: "{{ doc('node') }}"}
      - {name: is_available, data_type: boolean, description: "Whether Slurm would give it new work."}
      - {name: condition, data_type: string, description: "One of idle, in_use, returned, powered_down, not_responding, draining, drained, down, maintenance, future and unavailable (a reason with no state)."}
      - {name: state, data_type: string, description: "Slurm's own spelling. Null where the source gives none."}
      - {name: reason, data_type: string, description: "Why it is out."}
      - {name: set_by, data_type: string, description: "Who set the reason."}
      - {name: since, data_type: timestamp, description: "When the state or the reason was set, where that is known."}
      - {name: seen_at, data_type: timestamp, description: "When it was last known to be in this state."}
      - {name: source_id, data_type: string, description: "{{ doc('source_id') }}"}
      - {name: source_line, data_type: bigint, description: "{{ doc('source_line') }}"}
