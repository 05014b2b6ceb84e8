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
