models:
  - name: dim_interruption_ids
    description: >
      One row per id that an interruption has, or would have had while only some of its records
      were in, so that an id once written down still finds it.
    config:
      contract: {enforced: true}
    columns:
      - {name: known_id, data_type: string, description: "A present or former id."}
      - {name: interruption_id, data_type: string, description: "The interruption; see fct_interruptions."}
