models:
  - name: fct_blind_spots
    description: >
      One row per GPU node and stretch of whole days in which neither a fault list nor a kernel log watched it.
    config:
      contract: {enforced: true}
    columns:
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: node, data_type: string, description: "The node. Null for the attempts that list none."}
      - {name: started_at, data_type: timestamp, description: "The midnight at which it begins."}
      - {name: ended_at, data_type: timestamp, description: "The midnight at which it ends."}
      - {name: is_left_out, data_type: boolean, description: "Whether the rates leave it out. They keep it, and are a bound, where too little of the cluster was watched to stand for the rest."}
