models:
  - name: mart_job_pace
    description: >
      One row per attempt with a timed step: its step time beside the one expected of it. Like
      attempts share its cluster, job name and GPUs.
    config:
      contract: {enforced: true}
    data_tests:
      - grain: {arguments: {key: [attempt_id]}}
    columns:
      - {name: attempt_id, data_type: string, description: "The attempt. One known only from its log is not in fct_job_attempts."}
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: platform, data_type: string, description: "The platform of its nodes, where they have just one."}
      - {name: run_id, data_type: string, description: "The run, as in dim_runs."}
      - {name: job_id, data_type: string, description: "{{ doc('job_id') }}"}
      - {name: job_name, data_type: string, description: "The name of the job."}
      - {name: gpus, data_type: bigint, description: "GPUs held, less standby ones."}
      - {name: started_at, data_type: timestamp, description: "The attempt's start."}
      - {name: ended_at, data_type: timestamp, description: "Its end, or as far as it is known to have run."}
      - {name: is_searched, data_type: boolean, description: "Whether it could show a straggler: its nodes are on record, and it has a stated figure, a like in another run, or a run whose pace varied."}
      - {name: timed_rows, data_type: bigint, description: "Stretches of steps whose length is known. Each gives one step time, which is a mean where it covers several steps."}
      - {name: timed_steps, data_type: bigint, description: "The steps in them."}
      - {name: like_attempts, data_type: bigint, description: "How many other attempts are like it."}
      - {name: baseline_from, data_type: string, description: "One of stated, like_jobs and own_run."}
      - {name: baseline_s, data_type: double, description: "The goodput ledger's baseline."}
      - {name: median_s, data_type: double, description: "Its median step time, without saves and restores."}
      - {name: is_slow, data_type: boolean, description: "Whether that is over slow_step_ratio times the baseline. Null with no stated figure and no like attempt."}
      - {name: expected_p99_s, data_type: double, description: "The baseline times the median ratio of P99 to median among it and its likes; with under three P99s, the baseline."}
      - {name: p99_s, data_type: double, description: "Its 99th percentile of step time. Null with fewer than tail_min_rows timed rows."}
      - {name: has_slow_tail, data_type: boolean, description: "Whether that is over slow_step_ratio times the expected one. Null where it can't be judged."}
      - {name: unhindered_s, data_type: double, description: "The pace that the search for stragglers compares with: a stated figure, else the lower of the baseline and the 10th percentile of its own and its likes' medians."}
      - {name: step_gpu_hours, data_type: double, description: "GPU-hours in the ledger's productive, slowdown and lost_work."}
      - {name: slowdown_gpu_hours, data_type: double, description: "Those in slowdown."}
      - {name: cause, data_type: string, description: "The ledger's cause for the day with most slowdown, of those that have one."}
      - {name: straggler_id, data_type: string, description: "The straggler that it is put down to; see fct_stragglers."}

unit_tests:
  - name: only_measured_steps_count_and_the_longest_slowdown_gives_the_cause
    model: mart_job_pace
    given:
      - {input: ref('int_job_paces'), rows: [{attempt_id: x}]}
      - input: ref('fct_attempt_goodput')
        rows:
          - {attempt_id: x, method: measured, bucket: productive, gpu_hours: 80, hours: 10}
          - {attempt_id: x, method: measured, bucket: slowdown, gpu_hours: 16, hours: 2, cause: thermal}
          - {attempt_id: x, method: measured, bucket: slowdown, gpu_hours: 8, hours: 1, cause: power_cap}
          - {attempt_id: x, method: measured, bucket: startup, gpu_hours: 4, hours: 0.5}
      - {input: ref('int_attempt_places'), rows: [{attempt_id: x, platform: mixed}]}
      - {input: ref('int_straggler_attempts'), rows: []}
    expect:
      rows:
        - {step_gpu_hours: 104, slowdown_gpu_hours: 24, cause: thermal, platform: null}
