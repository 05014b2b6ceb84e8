models:
  - name: fct_changes
    description: >
      One row per change, cluster and start. A change made in waves has a row for each.
    config:
      contract: {enforced: true}
    columns:
      - {name: change_id, data_type: string, description: "An id that is the same in every build."}
      - {name: cluster, data_type: string, description: "The cluster. Null for a change to every cluster."}
      - {name: name, data_type: string, description: "What was changed. Names that differ only in case are one."}
      - {name: started_at, data_type: timestamp, description: "When it took effect."}
      - {name: is_fleet_wide, data_type: boolean, description: "Whether it names no nodes, and so applies to all."}
      - {name: node_count, data_type: bigint, description: "How many nodes it names. Null where it applies to all."}

unit_tests:
  - name: a_change_with_no_node_is_fleet_wide
    model: fct_changes
    given:
      - input: ref('fct_change_nodes')
        rows: [{change_id: wave, node: a}, {change_id: wave, node: b}, {change_id: all, node: a}, {change_id: all}]
    expect:
      rows:
        - {change_id: wave, is_fleet_wide: false, node_count: 2}
        - {change_id: all, is_fleet_wide: true, node_count: null}
