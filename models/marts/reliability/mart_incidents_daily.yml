models:
  - name: mart_incidents_daily
    description: >
      One row per cluster and observed day, with its incidents.
    config:
      contract: {enforced: true}
    data_tests:
      - grain: {arguments: {key: [cluster, day]}}
    columns:
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: day, data_type: date, description: "The day, in UTC."}
      - {name: basis, data_type: string, description: "{{ doc('basis') }}"}
      - {name: gpu_hours, data_type: double, description: "The exposure, on that basis."}
      - {name: incidents, data_type: bigint, description: "Those whose first counted interruption came on this day."}
      - {name: largest_incident, data_type: bigint, description: "{{ doc('largest_incident') }}"}
