models:
  - name: fct_check_outcomes
    description: >
      One row per node, test, level and time with a result, and the node's own faults that followed
      a pass. `check_escapes()` sums it.
    config:
      contract: {enforced: true}
    data_tests:
      - grain: {arguments: {key: [cluster, node, test, level, started_at]}}
    columns:
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: node, data_type: string, description: "{{ doc('node') }}"}
      - {name: platform, data_type: string, description: "Its platform."}
      - {name: test, data_type: string, description: "The test's name."}
      - {name: level, data_type: string, description: "{{ doc('check_level') }}"}
      - {name: started_at, data_type: timestamp, description: "When it ran."}
      - {name: passed, data_type: boolean, description: "Whether it passed on every GPU."}
      - {name: catch_id, data_type: string, description: "The run, where it failed, not by its set-up, and the node's previous one had not."}
      - {name: is_watched, data_type: boolean, description: "Whether fault records cover the node then."}
      - {name: gpu_hours, data_type: double, description: "In service after a pass, for escape_hours or until the check ran again."}
      - {name: escapes, data_type: bigint, description: "The node's own faults that began an outage in those hours."}
      - {name: first_escape_id, data_type: string, description: "The first of them; see fct_faults."}
      - {name: later_gpu_hours, data_type: double, description: "In service after escape_hours, until the check ran again."}
      - {name: later_faults, data_type: bigint, description: "Such faults in those hours."}

unit_tests:
  - name: faults_after_a_pass_are_escapes_for_72_hours
    model: fct_check_outcomes
    given:
      - input: ref('fct_validations')
        rows: [{cluster: c, node: a, test: burn_in, level: node, passed: true, started_at: "2026-03-01"}]
      - input: ref('int_node_spells')
        rows:
          - {cluster: c, node: a, gpus: 8, started_at: "2026-02-01", ended_at: "2026-03-02", fault_id: soon}
          - {cluster: c, node: a, gpus: 8, started_at: "2026-03-03", ended_at: "2026-03-07", fault_id: later}
      - {input: ref('dim_nodes'), rows: []}
    expect:
      rows:
        # The node is up for 2 of the first 3 days, and for 3 after them.
        - {gpu_hours: 384, escapes: 1, first_escape_id: soon, later_gpu_hours: 576, later_faults: 1}
