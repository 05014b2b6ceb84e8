models:
  - name: dim_nodes
    description: >
      One row per node, as last described. Nodes that only `--nodes` accounts for are named
      `(unnamed N)`.
    config:
      contract: {enforced: true}
    columns:
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: node, data_type: string, description: "{{ doc('node') }}"}
      - {name: gpus, data_type: bigint, description: "GPUs installed. Null for a node that no inventory has."}
      - {name: platform, data_type: string, description: "Its platform."}
      - {name: domain, data_type: string, description: "Its NVLink domain."}
      - {name: rack, data_type: string, description: "Its rack."}
      - {name: pod, data_type: string, description: "Its pod."}
      - {name: building, data_type: string, description: "Its building."}
      - {name: manufacturer, data_type: string, description: "Its manufacturer."}
      - {name: in_service_from, data_type: timestamp, description: "When it first entered service. Null for always."}
      - {name: in_service_to, data_type: timestamp, description: "When it last left service. Null for not yet."}
