models:
  - name: fct_faults
    description: >
      One row per fault, which is one episode on one component.
    config:
      contract: {enforced: true}
    data_tests:
      - grain: {arguments: {key: [fault_id]}}
    columns:
      - {name: fault_id, data_type: string, description: "An id that is the same in every build."}
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: node, data_type: string, description: "The node. Null for a fault on anything larger."}
      - {name: component, data_type: string, description: "One of node, switch, domain, rack, pod, building and filesystem; for a slow fault also job, or nodes where it could be any of several."}
      - {name: component_name, data_type: string, description: "Its name, in lower case."}
      - {name: gpu, data_type: string, description: "The GPU, as stated."}
      - {name: started_at, data_type: timestamp, description: "When it began."}
      - {name: ended_at, data_type: timestamp, description: "When it ended. Null while it is open, and its start where end_is_unknown."}
      - {name: failure_class, data_type: string, description: "{{ doc('failure_class') }}"}
      - {name: owner, data_type: string, description: "{{ doc('owner') }}"}
      - {name: source_level, data_type: string, description: "The top level of the source's own taxonomy."}
      - {name: source_class, data_type: string, description: "The source's own class."}
      - {name: description, data_type: string, description: "The source's own wording; for a slow fault, ours."}
      - {name: source_id, data_type: string, description: "{{ doc('source_id') }}"}
      - {name: source_line, data_type: bigint, description: "{{ doc('source_line') }}"}
      - {name: is_listed, data_type: boolean, description: "Whether a source lists it. Otherwise it is known only from logs or step times."}
      - {name: is_job_killing, data_type: boolean, description: "Whether it stops jobs. Only such faults make outages or explain attempts."}
      - {name: root_error, data_type: string, description: "The error in the logs that it began with, such as `Xid 48`."}
      - {name: pci_address, data_type: string, description: "The GPU or switch that logged that error."}
      - {name: link, data_type: bigint, description: "The link that the error names."}
      - {name: manifestation, data_type: string, description: "hang if it made a job hang, else stop if it stops jobs; null for a harmless one. slow for an episode found from step times, which is no outage or interruption and enters no rate."}
      - {name: layer, data_type: string, description: "Where a slow fault lies: job, collective, network, host or gpu. Null for the others."}
      - {name: end_is_unknown, data_type: boolean, description: "Whether no source says when it ended, nor that it is open."}

unit_tests:
  - name: a_straggler_is_one_slow_fault_however_many_attempts_it_slowed
    model: fct_faults
    given:
      - {input: ref('int_judged_interruptions'), rows: [{fault_id: hung, manifestation: hang}]}
      - input: ref('int_recorded_faults')
        rows:
          - {fault_id: hung, component: node, failure_class: gpu, is_job_killing: true}
          - {fault_id: killed, component: node, failure_class: hbm, is_job_killing: true}
      - input: ref('fct_stragglers')
        rows:
          - {straggler_id: s, cluster: c, node: a, layer: gpu, throttle_cause: thermal}
          - {straggler_id: s, cluster: c, node: b, layer: gpu, throttle_cause: thermal}
      - input: ref('mart_job_pace')
        rows: [{attempt_id: x, straggler_id: s, is_slow: true}, {attempt_id: z, straggler_id: s, is_slow: true}]
      - input: ref('dim_nodes')
        rows: [{cluster: c, node: a, rack: r1}, {cluster: c, node: b, rack: r1}]
      - {input: ref('dim_failure_classes'), rows: [{failure_class: cooling}, {failure_class: unattributed}]}
    expect:
      rows:
        - {fault_id: hung, component: node, failure_class: gpu, manifestation: hang}
        - {fault_id: killed, component: node, failure_class: hbm, manifestation: stop}
        - {fault_id: s, component: rack, failure_class: cooling, manifestation: slow}
