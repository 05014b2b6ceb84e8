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

unit_tests:
  - name: an_incident_counts_on_the_day_of_its_first_interruption
    model: mart_incidents_daily
    given:
      - input: ref('int_exposure_daily')
        rows: [{cluster: c, day: "2026-03-01"}, {cluster: c, day: "2026-03-02"}]
      - input: ref('fct_interruptions')
        rows:
          - {interruption_id: a, incident_id: x, cluster: c, occurred_at: "2026-03-01 23:59:00", is_counted: true}
          - {interruption_id: b, incident_id: x, cluster: c, occurred_at: "2026-03-02 00:01:00", is_counted: true}
          - {interruption_id: c, incident_id: z, cluster: c, occurred_at: "2026-03-02 12:00:00", is_counted: false}
    expect:
      rows:
        - {day: "2026-03-01", incidents: 1, largest_incident: 2}
        - {day: "2026-03-02", incidents: 0, largest_incident: 0}
