models:
  - name: int_series_days
    description: >
      For each series and day, the row of the roll-up to use and the last reading of an earlier day.

  - name: int_telemetry_daily
    description: >
      One row per series and day. Published as fct_telemetry_daily, which describes the columns.
    data_tests:
      - grain: {arguments: {key: [day, cluster, node, gpu, gpu_uuid, link, metric, labels]}}

  - name: int_telemetry_readings
    description: >
      A view of the raw samples in standard units, with null for invalid values. Only the roll-ups
      may read it.

  - name: int_telemetry_series
    description: >
      The series that each raw spelling means, and for what period. A series follows the GPU's UUID,
      so a new board starts new counters.

  - name: int_telemetry_spellings
    description: >
      Each spelling of a series in the raw samples, with the node, GPU, metric and unit that it
      means.

  - name: int_throttling_daily
    description: >
      One row per GPU, day and cause of throttling that was looked for. Published as
      mart_throttling_daily, which describes the columns.
    data_tests:
      - grain: {arguments: {key: [cluster, node, gpu, day, cause]}}

  - name: int_xid_changes
    description: >
      One row per change of a GPU's last-Xid gauge to a code. Published as fct_xid_changes, which
      describes the columns.
    data_tests:
      - grain: {arguments: {key: [cluster, node, gpu, gpu_uuid, seen_at]}}
