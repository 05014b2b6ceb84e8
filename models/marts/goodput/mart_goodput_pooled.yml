models:
  - name: mart_goodput_pooled
    description: >
      One row per day, bucket and pool of runs. It is fct_goodput, summed over the runs that share
      the other columns, and is what goodput() reads unless it is asked about runs or a platform.
    config:
      contract: {enforced: true}
    columns:
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: run_id, data_type: string, description: "Null in a pool. A run of several clusters or methods, or of unknown size, is in none."}
      - {name: team, data_type: string, description: "The runs' team, as in dim_runs."}
      - {name: workload, data_type: string, description: "Their workload."}
      - {name: target_goodput, data_type: double, description: "Their target, if any."}
      - {name: method, data_type: string, description: "{{ doc('ledger_method') }}"}
      - {name: day, data_type: date, description: "{{ doc('day') }}"}
      - {name: previous_day, data_type: date, description: "Their last day in the ledger before this one. Null on their first."}
      - {name: bucket, data_type: string, description: "{{ doc('bucket') }}"}
      - {name: gpu_hours, data_type: double, description: "{{ doc('ledger_gpu_hours') }}"}
      - {name: hours, data_type: double, description: "{{ doc('ledger_hours') }}"}
      - {name: pooled_runs, data_type: bigint, description: "Runs in the pool, each counted in one bucket a day. To count a period's, sum the rows whose previous_day is null or before it."}
      - {name: low_share, data_type: double, description: "{{ doc('low_share') }}"}
      - {name: high_share, data_type: double, description: "{{ doc('high_share') }}"}
      - {name: mean_low_share, data_type: double, description: "{{ doc('mean_low_share') }}"}
      - {name: mean_high_share, data_type: double, description: "{{ doc('mean_high_share') }}"}
      - {name: run_gpu_hours, data_type: double, description: "The held_gpu_hours of the runs, as a mean weighted by this row's time. It says how far their differences average out."}

unit_tests:
  - name: a_run_that_must_keep_its_id_is_not_pooled
    model: mart_goodput_pooled
    given:
      - input: ref('int_goodput')
        rows:
          - {run_id: a, day: "2026-03-01", bucket: productive, gpu_hours: 10}
          - {run_id: b, day: "2026-03-01", bucket: productive, gpu_hours: 30}
          - {run_id: c, day: "2026-03-01", bucket: productive, gpu_hours: 5}
      - input: ref('int_run_days')
        rows:
          - {run_id: a, day: "2026-03-01", first_bucket: productive, is_pooled: true, held_gpu_hours: 100}
          - {run_id: b, day: "2026-03-01", first_bucket: productive, is_pooled: true, held_gpu_hours: 200}
          - {run_id: c, day: "2026-03-01", first_bucket: productive, is_pooled: false, held_gpu_hours: 5}
    expect:
      rows:
        # (10 × 100 + 30 × 200) / 40
        - {run_id: null, gpu_hours: 40, pooled_runs: 2, run_gpu_hours: 175}
        - {run_id: c, gpu_hours: 5, pooled_runs: 0, run_gpu_hours: 5}
