models:
  - name: int_error_files
    description: >
      For each log file and node with an error in it, the times of that node's first and last line.

  - name: int_log_coverage
    description: >
      One row per node, kind of log, and unbroken stretch in which such logs watched it. Published
      as fct_log_coverage, which describes the columns.
    data_tests:
      - grain: {arguments: {key: [cluster, node, log, watched_from]}}

  - name: int_log_files
    description: The period that each log file covers, by cluster and kind of log.

  - name: int_log_spans
    description: >
      The period for which each log file covers each node, under the node's standard name.

  - name: int_log_weeks
    description: >
      The stretches of time that logs cover on each node, merged one week of files at a time so that
      a new file changes few rows.
