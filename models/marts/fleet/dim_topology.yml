models:
  - name: dim_topology
    description: >
      One row per block or switch and member of it. One with no members has one row.
    config:
      contract: {enforced: true}
    data_tests:
      - grain: {arguments: {key: [cluster, topology, kind, name, node, child_switch]}}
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

unit_tests:
  - name: a_switch_takes_the_cluster_of_its_files_nodes
    model: dim_topology
    given:
      - input: source('raw', 'slurm_topology')
        format: csv
        rows: |
          topology,kind,name,node,child_switch,source_id
          t,switch,leaf,N1,,new
          t,switch,top,,leaf,new
          t,switch,gone,N1,,old
      - input: ref('stg_sources')
        rows:
          - {source_id: old, exported_at: "2026-03-01"}
          - {source_id: new, exported_at: "2026-03-02"}
      - input: ref('stg_node_names')
        rows:
          - {stated_cluster: "", stated_node: N1, cluster: c, node: n1}
    expect:
      rows:
        - {cluster: c, name: leaf, node: n1}
        - {cluster: c, name: top, node: null}
