models:
  - name: fct_interruption_nodes
    description: >
      One row per interruption and node that may have caused it.
    config:
      contract: {enforced: true}
    data_tests:
      - grain: {arguments: {key: [interruption_id, node]}}
    columns:
      - {name: interruption_id, data_type: string, description: "The interruption; see fct_interruptions."}
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: node, data_type: string, description: "{{ doc('node') }}"}
