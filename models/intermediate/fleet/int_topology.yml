unit_tests:
  - name: a_switch_takes_the_cluster_of_its_files_nodes
    model: int_topology
    given:
      - input: ref('stg_raw_slurm_topology')
        format: csv
        rows: |
          topology,kind,name,node,child_switch,source_id
          t,switch,leaf,N1,,new
          t,switch,top,,leaf,new
          t,switch,gone,N1,,old
      - input: ref('stg_raw_sources')
        rows:
          - {source_id: old, exported_at: "2026-03-01"}
          - {source_id: new, exported_at: "2026-03-02"}
      - input: ref('int_node_names')
        rows:
          - {stated_cluster: "", stated_node: N1, cluster: c, node: n1}
    expect:
      rows:
        - {cluster: c, name: leaf, node: n1}
        - {cluster: c, name: top, node: null}
