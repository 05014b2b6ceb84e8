models:
  - name: dim_node_states
    description: >
      One row per node that Slurm's records name, with the state in which it was last seen.
    config:
      contract: {enforced: true}
    data_tests:
      - grain: {arguments: {key: [cluster, node]}}
    columns:
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: node, data_type: string, description: "{{ doc('node') }}"}
      - {name: is_available, data_type: boolean, description: "Whether Slurm would give it new work."}
      - {name: condition, data_type: string, description: "One of idle, in_use, returned, powered_down, not_responding, draining, drained, down, maintenance, future and unavailable (a reason with no state)."}
      - {name: state, data_type: string, description: "Slurm's own spelling. Null where the source gives none."}
      - {name: reason, data_type: string, description: "Why it is out."}
      - {name: set_by, data_type: string, description: "Who set the reason."}
      - {name: since, data_type: timestamp, description: "When the state or the reason was set, where that is known."}
      - {name: seen_at, data_type: timestamp, description: "When it was last known to be in this state."}
      - {name: source_id, data_type: string, description: "{{ doc('source_id') }}"}
      - {name: source_line, data_type: bigint, description: "{{ doc('source_line') }}"}

unit_tests:
  - name: an_event_that_ends_frees_the_node_unless_another_touches_it
    model: dim_node_states
    given:
      - input: ref('stg_slurm_node_states')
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
