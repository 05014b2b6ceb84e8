models:
  - name: mart_goodput_assumptions
    description: >
      What estimated goodput assumes: one row per assumption and cluster with estimated attempts, and
      per assumption and run that has enough measured attempts to calibrate the rest of its own.
    config:
      contract: {enforced: true}
    columns:
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: run_id, data_type: string, description: "The run that the row is for. Null for all the cluster's others."}
      - {name: assumption, data_type: string, description: "In seconds: startup_s, unsaved_s at a failure, unsaved_at_limit_s, hang_s and exit_s. As shares of the time in between: checkpoint_share, slowdown_share and other_share."}
      - {name: basis, data_type: string, description: "Whose measured attempts give it: `run`, `cluster` or `site`. With too few, `settings`."}
      - {name: attempts, data_type: bigint, description: "How many measured attempts that is."}
      - {name: best, data_type: double, description: "The least that one run is taken to have."}
      - {name: mean_best, data_type: double, description: "The least that very many runs are taken to have on average."}
      - {name: likely, data_type: double, description: "The value that fills the ledger's buckets."}
      - {name: mean_worst, data_type: double, description: "The most that very many runs are taken to have on average."}
      - {name: worst, data_type: double, description: "The most that one run is taken to have."}
