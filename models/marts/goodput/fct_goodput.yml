models:
  - name: fct_goodput
    description: >
      One row per run, day and bucket; two where its attempts that day differ in cluster or method.
      A run's buckets sum to its wall clock, weighted by GPUs. Goodput is productive over the total.
    config:
      contract: {enforced: true}
    columns:
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: run_id, data_type: string, description: "The run, as in dim_runs."}
      - {name: day, data_type: date, description: "{{ doc('day') }}"}
      - {name: bucket, data_type: string, description: "{{ doc('bucket') }}"}
      - {name: gpu_hours, data_type: double, description: "{{ doc('ledger_gpu_hours') }}"}
      - {name: hours, data_type: double, description: "{{ doc('ledger_hours') }}"}
      - {name: method, data_type: string, description: "{{ doc('ledger_method') }}"}
      - {name: low_share, data_type: double, description: "{{ doc('low_share') }}"}
      - {name: high_share, data_type: double, description: "{{ doc('high_share') }}"}
      - {name: mean_low_share, data_type: double, description: "{{ doc('mean_low_share') }}"}
      - {name: mean_high_share, data_type: double, description: "{{ doc('mean_high_share') }}"}
