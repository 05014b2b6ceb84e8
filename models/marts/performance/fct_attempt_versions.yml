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
