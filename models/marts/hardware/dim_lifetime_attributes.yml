models:
  - name: dim_lifetime_attributes
    description: >
      One row per lifetime and extra column of its table. An empty cell has no row.
    config:
      contract: {enforced: true}
    data_tests:
      - grain: {arguments: {key: [lifetime_id, attribute]}}
    columns:
      - {name: lifetime_id, data_type: string, description: "See fct_lifetimes."}
      - {name: attribute, data_type: string, description: "The column's name, in lower case with underscores."}
      - {name: value, data_type: string, description: "The cell, as text."}
