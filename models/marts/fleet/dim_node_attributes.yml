models:
  - name: dim_node_attributes
    description: >
      One row per node and attribute, the inventory's extra columns among them.
    config:
      contract: {enforced: true}
    columns:
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: node, data_type: string, description: "{{ doc('node') }}"}
      - {name: attribute, data_type: string, description: "Its name, as `status --by` takes it."}
      - {name: value, data_type: string, description: "Its value, as text."}
