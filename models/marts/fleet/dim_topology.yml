models:
  - name: dim_topology
    description: >
      One row per block or switch and member of it. One with no members has one row.
    config:
      contract: {enforced: true}
    columns:
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: topology, data_type: string, description: "Its name in topology.yaml, or default."}
      - {name: kind, data_type: string, description: "One of block and switch."}
      - {name: name, data_type: string, description: "The block's or the switch's name."}
      - {name: position, data_type: bigint, description: "Its place in the file, from 1. Neighbouring blocks pair up into larger ones."}
      - {name: block_sizes, data_type: string, description: "The topology's block sizes in nodes, with commas between. Null for a switch."}
      - {name: node, data_type: string, description: "The member, if it is a node."}
      - {name: child_switch, data_type: string, description: "The member, if it is a switch."}
      - {name: observed_at, data_type: timestamp, description: "When the file held this layout."}
      - {name: source_id, data_type: string, description: "{{ doc('source_id') }}"}
      - {name: source_line, data_type: bigint, description: "{{ doc('source_line') }}"}
