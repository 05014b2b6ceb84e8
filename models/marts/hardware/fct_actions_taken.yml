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
