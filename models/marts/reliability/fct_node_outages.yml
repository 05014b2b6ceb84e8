models:
  - name: fct_node_outages
    description: >
      One row per outage, which is an interval in which a node can't take work.
    config:
      contract: {enforced: true}
    columns:
      - {name: outage_id, data_type: string, description: "An id from its node and start."}
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: node, data_type: string, description: "{{ doc('node') }}"}
      - {name: started_at, data_type: timestamp, description: "When it began."}
      - {name: ended_at, data_type: timestamp, description: "When it ended. Null while it is open."}
      - {name: counted_until, data_type: timestamp, description: "Its end or, while it is open, that of the observed window."}
      - {name: planned, data_type: boolean, description: "Whether all of it was planned work."}
      - {name: faults, data_type: bigint, description: "How many faults it merges."}
      - {name: first_fault_id, data_type: string, description: "The first of them; see fct_faults."}
      - {name: end_is_unknown, data_type: boolean, description: "Whether the end of one of its faults is unknown. It then lasted at least until ended_at."}
