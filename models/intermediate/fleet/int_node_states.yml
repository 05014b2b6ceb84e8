unit_tests:
  - name: an_event_that_ends_frees_the_node_unless_another_touches_it
    model: int_node_states
    given:
      - input: ref('int_deduped_node_states')
        format: csv
        rows: |
          cluster,node,origin,condition,reason,ended_at,seen_at
          c,n1,event,down,fan,2026-03-02,2026-03-02
          c,n2,event,down,fan,2026-03-02,2026-03-02
          c,n2,event,drained,RMA,,2026-03-02
          c,n2,log,returned,,,2026-03-03
      - input: ref('int_slurm_faults')
        rows:
          - {cluster: c, node: n2}
    expect:
      rows:
        - {node: n1, is_available: true, reason: null}
        - {node: n2, is_available: false, reason: RMA}
