models:
  - name: mart_burstiness
    description: >
      One row per observed cluster, with how much more than Poisson's its counts of incidents vary. Every interval of a count allows for it.
    config:
      contract: {enforced: true}
    data_tests:
      - grain: {arguments: {key: [cluster]}}
    columns:
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: weeks, data_type: double, description: "How many weeks of like exposure it was measured on."}
      - {name: week_dispersion, data_type: double, description: "The variance of a week's count over its mean."}
      - {name: long_dispersion, data_type: double, description: "The same for a count over many weeks, which is more where bursts outlast a week."}

unit_tests:
  - name: a_short_record_leans_on_the_assumed_burst_factor
    model: mart_burstiness
    overrides:
      vars: {burst_factor: 4}
    given:
      - input: ref('dim_clusters')
        rows: [{cluster: c, observed_from: "2026-03-02"}, {cluster: quiet, observed_from: "2026-03-02"}]
      - input: ref('mart_incidents_daily')
        rows:
          - {cluster: c, day: "2026-03-02", incidents: 6, gpu_hours: 100}
          - {cluster: c, day: "2026-03-09", incidents: 2, gpu_hours: 100}
          - {cluster: quiet, day: "2026-03-02", incidents: 0, gpu_hours: 100}
    expect:
      rows:
        # Pearson's ratio is (2² + 2²) / 4 = 2. Then (1 × 2 + 3 × 4) / 4 × (1 + 4 / 10) = 4.9.
        - {cluster: c, weeks: 2, week_dispersion: 4.8999999999999995}
        - {cluster: quiet, weeks: 1, week_dispersion: 1}
