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
