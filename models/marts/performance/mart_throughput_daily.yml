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

unit_tests:
  - name: an_attempt_that_never_stepped_counts_against_its_run
    model: mart_throughput_daily
    given:
      - input: ref('int_attempt_goodput')
        rows:
          - {run_id: r, attempt_id: ran, day: "2026-03-01", bucket: productive, gpu_hours: 8}
          - {run_id: r, attempt_id: ran, day: "2026-03-01", bucket: lost_work, gpu_hours: 4}
          - {run_id: r, attempt_id: died, day: "2026-03-01", bucket: startup, gpu_hours: 2}
      - input: ref('int_step_work')
        format: sql
        rows: |
          select 'ran' as attempt_id, timestamp '2026-03-01' as started_at, 1 as steps, 1600 as tokens,
            null::double as tflops_per_gpu, unnest([1, 3]) as duration_s
      - {input: ref('int_ledger_attempts'), rows: [{attempt_id: ran, gpus: 8}, {attempt_id: died, gpus: 8}]}
      - {input: ref('fct_attempt_throughput'), rows: []}
      - {input: ref('int_attempt_places'), rows: []}
    expect:
      rows:
        # 3,200 tokens in 4 s, for the one hour that was kept.
        - {attempt_id: ran, gpu_hours: 12, kept_gpu_hours: 8, kept_tokens: 2880000}
        - {attempt_id: died, gpu_hours: 2, kept_gpu_hours: 0, kept_tokens: 0}
