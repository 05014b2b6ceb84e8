models:
  - name: fct_doubts
    description: >
      One row per finding of mart_data_notes and span of days that it concerns, with how much it puts in doubt there.
      A finding with no row concerns every day.
    config:
      contract: {enforced: true}
    data_tests:
      - grain: {arguments: {key: [cluster, note, from_day, to_day]}}
    columns:
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: note, data_type: string, description: "The kind of finding."}
      - {name: from_day, data_type: date, description: "Its first day."}
      - {name: to_day, data_type: date, description: "The day after its last."}
      - {name: stops, data_type: bigint, description: "How many interruptions it may hide."}
      - {name: gpu_hours, data_type: double, description: "How many GPU-hours may be wrong, with their interruptions. Null for all of those days'."}
      - {name: clouds_mtbi, data_type: boolean, description: "Whether it puts any stop or GPU-hour in doubt, and so can take away the verdict."}
      - {name: clouds_availability, data_type: boolean, description: "Whether the availability of those days may be far too high."}
