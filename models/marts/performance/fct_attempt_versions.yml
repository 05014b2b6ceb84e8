models:
  - name: fct_attempt_versions
    description: >
      One row per attempt with timed steps, and component of which it ran one version throughout.
    config:
      contract: {enforced: true}
    data_tests:
      - grain: {arguments: {key: [attempt_id, component]}}
    columns:
      - {name: attempt_id, data_type: string, description: "{{ doc('attempt_id') }}"}
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: platform, data_type: string, description: "That of its nodes, or `mixed`; else the one stated, or its cluster's only one."}
      - {name: component, data_type: string, description: "`software` for the job's own, or a component of fct_firmware_history."}
      - {name: version, data_type: string, description: "The version, on all of its nodes."}

unit_tests:
  - name: an_attempt_has_a_version_only_if_all_its_nodes_ran_it_throughout
    model: fct_attempt_versions
    given:
      - input: ref('fct_attempt_throughput')
        rows: [{attempt_id: x, cluster: c, software: v9, started_at: "2026-03-10", ended_at: "2026-03-12"}]
      - input: ref('fct_attempt_nodes')
        rows: [{attempt_id: x, node: a}, {attempt_id: x, node: b}]
      - input: ref('fct_firmware_history')
        format: csv
        rows: |
          cluster,node,component,version,valid_from,valid_to
          c,a,driver,v1,2026-03-01,
          c,b,driver,v1,2026-03-01,
          c,a,vbios,v1,2026-03-01,
          c,b,vbios,v2,2026-03-01,
          c,a,bmc,v1,2026-03-01,
          c,b,bmc,v1,2026-03-01,2026-03-11
    expect:
      rows:
        - {component: software, version: v9}
        - {component: driver, version: v1}
