models:
  - name: fct_check_nodes
    description: >
      One row per run of a check and node in it, with whether the node may still be what made it
      bad.
    config:
      contract: {enforced: true}
    data_tests:
      - grain: {arguments: {key: [check_id, cluster, node]}}
    columns:
      - {name: check_id, data_type: string, description: "{{ doc('check_id') }}"}
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: node, data_type: string, description: "{{ doc('node') }}"}
      - {name: platform, data_type: string, description: "The run's platform."}
      - {name: test, data_type: string, description: "The test's name."}
      - {name: level, data_type: string, description: "{{ doc('check_level') }}"}
      - {name: fabric, data_type: string, description: "{{ doc('check_fabric') }}"}
      - {name: started_at, data_type: timestamp, description: "When it ran."}
      - {name: node_set_id, data_type: string, description: "The same for runs on the same nodes."}
      - {name: node_count, data_type: bigint, description: "Nodes in the run."}
      - {name: partner, data_type: string, description: "The other node of a pair."}
      - {name: passed, data_type: boolean, description: "The tool's own result."}
      - {name: value, data_type: double, description: "What the run measured."}
      - {name: unit, data_type: string, description: "The unit of the value."}
      - {name: speed_ratio, data_type: double, description: "{{ doc('speed_ratio') }}"}
      - {name: verdict, data_type: string, description: "{{ doc('run_verdict') }}"}
      - {name: is_bad, data_type: boolean, description: "Whether the run was slow, or failed for any cause but its set-up."}
      - {name: is_current, data_type: boolean, description: "Whether it is within peer_window_days of the test's newest run, and after the node's last repair."}
      - {name: is_suspect, data_type: boolean, description: "Whether it is bad and current, and no good run of the like has cleared this node."}
      - {name: is_singled_out, data_type: boolean, description: "Whether this node is in more bad sets than any other suspect of the run."}

unit_tests:
  - name: the_node_that_two_slow_pairs_share_is_singled_out
    model: fct_check_nodes
    given:
      - input: ref('fct_check_runs')
        rows:
          - {check_id: ab, node_set_id: ab, nodes: "a,b", node_count: 2, test: t, level: pair, fabric: network, passed: true, verdict: slow, started_at: "2026-03-01"}
          - {check_id: ac, node_set_id: ac, nodes: "a,c", node_count: 2, test: t, level: pair, fabric: network, passed: true, verdict: slow, started_at: "2026-03-01"}
      - input: ref('int_check_members')
        format: csv
        rows: |
          cluster,node_set_id,node
          c,ab,a
          c,ab,b
          c,ac,a
          c,ac,c
      - {input: ref('fct_repairs'), rows: []}
      - {input: ref('fct_repair_cycles'), rows: []}
    expect:
      rows:
        - {node: a, partner: b, is_suspect: true, is_singled_out: true}
        - {node: a, partner: c, is_suspect: true, is_singled_out: true}
        - {node: b, partner: a, is_suspect: true, is_singled_out: false}
        - {node: c, partner: a, is_suspect: true, is_singled_out: false}
