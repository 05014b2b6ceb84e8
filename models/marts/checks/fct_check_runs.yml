models:
  - name: fct_check_runs
    description: >
      One row per run of a check on a set of nodes, from nccl-tests or a validations table, beside
      what its peers measured.
    config:
      contract: {enforced: true}
    data_tests:
      - grain: {arguments: {key: [check_id]}}
    columns:
      - {name: check_id, data_type: string, description: "{{ doc('check_id') }}"}
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: platform, data_type: string, description: "Its nodes' platform, else the GPU that nccl-tests names."}
      - {name: tool, data_type: string, description: "`nccl-tests` or `validations`."}
      - {name: test, data_type: string, description: "The test's name."}
      - {name: started_at, data_type: timestamp, description: "When it ran."}
      - {name: level, data_type: string, description: "{{ doc('check_level') }}"}
      - {name: fabric, data_type: string, description: "{{ doc('check_fabric') }}"}
      - {name: node_set_id, data_type: string, description: "The same for runs on the same nodes. Null where none is named."}
      - {name: nodes, data_type: string, description: "Its nodes in order, with commas between."}
      - {name: node_count, data_type: bigint, description: "How many they are."}
      - {name: gpu, data_type: string, description: "The GPU, for a result of only one."}
      - {name: ranks, data_type: bigint, description: "Ranks of a run of nccl-tests."}
      - {name: size_bytes, data_type: bigint, description: "The message size at which it is compared: its largest that has enough peers."}
      - {name: passed, data_type: boolean, description: "The tool's own result. Null for a run that was skipped or broke off."}
      - {name: status, data_type: string, description: "`pass`, `warn`, `fail`, `skip` or `error`."}
      - {name: failure_kind, data_type: string, description: "{{ doc('failure_kind') }}"}
      - {name: message, data_type: string, description: "What the tool said."}
      - {name: value, data_type: double, description: "What it measured. For nccl-tests, bus bandwidth out of place, or the time below 1 MiB."}
      - {name: unit, data_type: string, description: "The unit of the value."}
      - {name: average_busbw_gb_s, data_type: double, description: "The average over all sizes that nccl-tests printed. It is not compared."}
      - {name: peers, data_type: bigint, description: "How many other sets of nodes ran the like."}
      - {name: baseline, data_type: double, description: "The median of the sets' medians. Null with too few peers."}
      - {name: slow_beyond, data_type: double, description: "The worst value that is not slow."}
      - {name: speed_ratio, data_type: double, description: "{{ doc('speed_ratio') }}"}
      - {name: verdict, data_type: string, description: "{{ doc('run_verdict') }}"}
      - {name: source_id, data_type: string, description: "{{ doc('source_id') }}"}
      - {name: source_line, data_type: bigint, description: "{{ doc('source_line') }}"}

unit_tests:
  - name: a_run_is_slow_against_the_median_of_its_peers
    model: fct_check_runs
    overrides:
      vars: {peer_min_count: 2}
    given:
      - input: ref('int_check_results')
        format: csv
        rows: |
          check_id,peer_key,started_at,status,is_higher_better,value
          a,many,2026-03-01,pass,true,100
          b,many,2026-03-01,pass,true,100
          c,many,2026-03-01,pass,true,75
          d,alone,2026-03-01,pass,true,10
    expect:
      rows:
        - {check_id: a, peers: 2, speed_ratio: 1, verdict: normal}
        - {check_id: b, peers: 2, speed_ratio: 1, verdict: normal}
        - {check_id: c, peers: 2, speed_ratio: 0.75, verdict: slow}
        - {check_id: d, peers: 0, speed_ratio: null, verdict: too few peers}
