models:
  - name: fct_change_nodes
    description: >
      One row per change, start and node that it names.
    config:
      contract: {enforced: true}
    columns:
      - {name: change_id, data_type: string, description: "The row of fct_changes."}
      - {name: cluster, data_type: string, description: "The cluster. Null for a change to every cluster."}
      - {name: name, data_type: string, description: "What was changed."}
      - {name: started_at, data_type: timestamp, description: "When it took effect."}
      - {name: node, data_type: string, description: "The node. Null for every node."}
