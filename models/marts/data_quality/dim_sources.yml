models:
  - name: dim_sources
    description: >
      One row per ingested file.
    config:
      contract: {enforced: true}
    data_tests:
      - grain: {arguments: {key: [source_id]}}
    columns:
      - {name: source_id, data_type: string, description: "Its id, from its content and the options that say what it describes."}
      - {name: path, data_type: string, description: "Where it was read from; - for standard input."}
      - {name: format, data_type: string, description: "Its format."}
      - {name: simulated, data_type: boolean, description: "{{ doc('simulated') }}"}
      - {name: accepted_rows, data_type: bigint, description: "Rows kept."}
      - {name: rejected_rows, data_type: bigint, description: "Rows in rejects/."}
