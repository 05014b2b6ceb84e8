models:
  - name: fct_node_swaps
    description: >
      One row per time that a node, or all of its GPUs at once, was replaced under the same name.
    config:
      contract: {enforced: true}
    data_tests:
      - grain: {arguments: {key: [cluster, node, swapped_at]}}
    columns:
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: node, data_type: string, description: "{{ doc('node') }}"}
      - {name: swapped_at, data_type: timestamp, description: "The repair, or the first snapshot that shows the new GPUs."}
