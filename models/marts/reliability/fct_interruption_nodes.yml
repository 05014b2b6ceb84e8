models:
  - name: fct_interruption_nodes
    description: >
      One row per interruption and node that may have caused it.
    config:
      contract: {enforced: true}
    data_tests:
      - grain: {arguments: {key: [interruption_id, node]}}
    columns:
      - {name: interruption_id, data_type: string, description: "The interruption; see fct_interruptions."}
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: node, data_type: string, description: "{{ doc('node') }}"}

unit_tests:
  - name: suspects_are_the_named_node_or_those_hit_or_all_that_were_held
    model: fct_interruption_nodes
    given:
      - input: ref('int_judged_interruptions')
        rows:
          - {interruption_id: named, attempt_id: x, node: a}
          - {interruption_id: hit, attempt_id: x, fault_id: f}
          - {interruption_id: unknown, attempt_id: x}
      - input: ref('int_attempt_faults')
        rows: [{stop_id: hit, fault_id: f, node: b}, {stop_id: hit, fault_id: other, node: a}]
      - input: ref('fct_attempt_nodes')
        rows: [{attempt_id: x, node: a}, {attempt_id: x, node: b}]
    expect:
      rows:
        - {interruption_id: named, node: a}
        - {interruption_id: hit, node: b}
        - {interruption_id: unknown, node: a}
        - {interruption_id: unknown, node: b}
