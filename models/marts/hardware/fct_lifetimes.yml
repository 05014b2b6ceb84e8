models:
  - name: fct_lifetimes
    description: >
      One row per unit and spell, which a failure or the end of the observation closed.
    config:
      contract: {enforced: true}
    data_tests:
      - grain: {arguments: {key: [lifetime_id]}}
    columns:
      - {name: lifetime_id, data_type: string, description: "An id that is the same in every build; see dim_lifetime_attributes."}
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: unit, data_type: string, description: "The unit's name or serial, as stated."}
      - {name: failed, data_type: boolean, description: "Whether it ended in a failure. Otherwise it is censored."}
      - {name: duration_s, data_type: double, description: "How long it lasted, in seconds. A year is 365.25 days."}
      - {name: started_at, data_type: timestamp, description: "When it began, where that is stated."}
      - {name: ended_at, data_type: timestamp, description: "When it ended, where that is stated."}
      - {name: source_id, data_type: string, description: "{{ doc('source_id') }}"}
      - {name: source_line, data_type: bigint, description: "{{ doc('source_line') }}"}
