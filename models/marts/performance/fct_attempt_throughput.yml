models:
  - name: fct_attempt_throughput
    description: >
      One row per attempt with timed steps, at the pace of its median step.
    config:
      contract: {enforced: true}
    data_tests:
      - grain: {arguments: {key: [attempt_id]}}
    columns:
      - {name: attempt_id, data_type: string, description: "{{ doc('attempt_id') }}"}
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: run_id, data_type: string, description: "Its run."}
      - {name: job_id, data_type: string, description: "{{ doc('job_id') }}"}
      - {name: started_at, data_type: timestamp, description: "When it started."}
      - {name: ended_at, data_type: timestamp, description: "Its end, or as far as it is known."}
      - {name: model, data_type: string, description: "The model stated, else the job's name."}
      - {name: platform, data_type: string, description: "That of its nodes, or `mixed`; else the one stated, or its cluster's only one."}
      - {name: software, data_type: string, description: "The version stated in training_setups."}
      - {name: precision, data_type: string, description: "The lowest precision of its matrix products."}
      - {name: is_precision_assumed, data_type: boolean, description: "Whether that comes from the setting assumed_precision."}
      - {name: gpus, data_type: bigint, description: "The GPUs that trained: the log's world size, else those held less any on standby."}
      - {name: nodes, data_type: bigint, description: "The nodes that an MLPerf log shows."}
      - {name: global_batch, data_type: bigint, description: "Sequences per step."}
      - {name: sequence_length, data_type: bigint, description: "Tokens per sequence."}
      - {name: steps, data_type: bigint, description: "Timed steps, kept or not, made with all replicas."}
      - {name: stepping_s, data_type: double, description: "Their time."}
      - {name: step_s, data_type: double, description: "The median step time of its logged rows."}
      - {name: tokens_per_gpu_s, data_type: double, description: "Tokens per second per GPU."}
      - {name: tflops_per_gpu, data_type: double, description: "TFLOP/s per GPU."}
      - {name: tflops_basis, data_type: string, description: "`logged`, or from its tokens and `flops_per_token`, or estimated from `parameters`."}
      - {name: flops_per_token, data_type: double, description: "As stated, else 6 × parameters."}
      - {name: peak_tflops, data_type: double, description: "From dim_peaks."}
      - {name: mfu, data_type: double, description: "tflops_per_gpu ÷ peak_tflops. Null where that would be over 1."}
      - {name: timed_s, data_type: double, description: "MLPerf's run_start to run_stop."}
      - {name: status, data_type: string, description: "That of MLPerf's run_stop, or `unfinished`. Null for other jobs."}
      - {name: gpus_assumption, data_type: string, description: "How its GPUs were inferred, or why they are unknown."}
      - {name: platform_assumption, data_type: string, description: "How its platform was inferred."}

unit_tests:
  - name: mfu_follows_from_parameters_and_the_median_step
    model: fct_attempt_throughput
    given:
      - input: ref('int_step_work')
        format: sql
        rows: |
          select 'x' as attempt_id, 1 as steps, 8 as gpus, 65536 as tokens, null::double as tflops_per_gpu,
            unnest([2, 2, 60]) as duration_s
      - input: ref('int_attempt_setups')
        format: sql
        rows: |
          select 'x' as attempt_id, 'bf16' as precision, 'P' as platform, 1e10 as parameters,
            null as model, null as software, null as nodes, null as global_batch, null as sequence_length,
            null as flops_per_token, null as timed_s, null as status, null as gpus_assumption,
            null as platform_assumption
      - {input: ref('int_ledger_attempts'), rows: [{attempt_id: x, cluster: c}]}
      - {input: ref('int_attempt_places'), rows: []}
      - {input: ref('dim_nodes'), rows: []}
      - {input: ref('dim_peaks'), rows: [{platform: p, precision: bf16, dense_tflops: 983.04}]}
    expect:
      rows:
        # 65,536 tokens / 2 s / 8 GPUs, at 6 × 10¹⁰ FLOPs a token.
        - {step_s: 2, tokens_per_gpu_s: 4096, tflops_per_gpu: 245.76, tflops_basis: parameters, mfu: 0.25}
