models:
  - name: mart_throughput_daily
    description: >
      One row per attempt and day in the goodput ledger, with the work that was kept of it.
    config:
      contract: {enforced: true}
    data_tests:
      - grain: {arguments: {key: [attempt_id, day]}}
    columns:
      - {name: attempt_id, data_type: string, description: "{{ doc('attempt_id') }}"}
      - {name: day, data_type: date, description: "{{ doc('day') }}"}
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: run_id, data_type: string, description: "Its run."}
      - {name: platform, data_type: string, description: "That of its nodes, or `mixed`; else the one stated, or its cluster's only one."}
      - {name: gpu_hours, data_type: double, description: "All of its time in the ledger, waits included."}
      - {name: kept_gpu_hours, data_type: double, description: "The time in kept steps: productive and slowdown."}
      - {name: kept_tokens, data_type: double, description: "Their tokens, at the day's mean pace. Null where that is unknown."}
      - {name: kept_tflops_hours, data_type: double, description: "Their work, in TFLOP/s × hours. Null where that is unknown."}
      - {name: peak_tflops, data_type: double, description: "One GPU's peak, where the attempt has an MFU."}
      - {name: are_tflops_estimated, data_type: boolean, description: "Whether its FLOPs are 6 × parameters a token."}
      - {name: is_precision_assumed, data_type: boolean, description: "Whether its peak rests on the setting assumed_precision."}
