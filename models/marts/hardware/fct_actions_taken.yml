models:
  - name: fct_actions_taken
    description: >
      One row per time that a node was taken out on the advice of `actions`, known by a reason that
      starts with `fleetgauge:`.
    config:
      contract: {enforced: true}
    data_tests:
      - grain: {arguments: {key: [cluster, node, action, started_at]}}
    columns:
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: node, data_type: string, description: "{{ doc('node') }}"}
      - {name: action, data_type: string, description: "One of return, retire, drain, reset and reserve. A reason that is cut too short to tell is a drain."}
      - {name: started_at, data_type: timestamp, description: "When it was ordered or, in sacctmgr's events, when the node's last job left."}
      - {name: ended_at, data_type: timestamp, description: "When the node came back. Null until it does."}

unit_tests:
  - name: an_action_lasts_as_long_as_its_outage
    model: fct_actions_taken
    given:
      - input: ref('int_slurm_spans')
        rows:
          - {cluster: c, node: a, reason: "fleetgauge: return GPU 3", since: "2026-03-01", started_at: "2026-03-02", ended_at: "2026-03-03"}
          - {cluster: c, node: a, reason: waiting for a part, since: "2026-03-03", started_at: "2026-03-03", ended_at: "2026-03-06"}
      - {input: ref('int_deduped_faults'), rows: []}
      - input: ref('fct_node_outages')
        rows: [{cluster: c, node: a, started_at: "2026-03-02", ended_at: "2026-03-06"}]
      - input: ref('dim_node_states')
        rows: [{cluster: c, node: b, reason: "fleetgauge: repeat offender", since: "2026-03-05", seen_at: "2026-03-07"}]
    expect:
      rows:
        - {node: a, action: return, started_at: "2026-03-01", ended_at: "2026-03-06"}
        - {node: b, action: drain, started_at: "2026-03-05", ended_at: null}
