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
