models:
  - name: mart_data_notes
    description: >
      One row per cluster and finding about its data.
    config:
      contract: {enforced: true}
    data_tests:
      - grain: {arguments: {key: [cluster, note]}}
    columns:
      - {name: cluster, data_type: string, description: "The cluster. Null for a note on the whole workspace."}
      - {name: note, data_type: string, description: "The kind of note."}
      - {name: occurrences, data_type: bigint, description: "How many rows, nodes or days it concerns."}
      - {name: message, data_type: string, description: "What is wrong, and the way out."}
      - {name: affects_figures, data_type: boolean, description: "Whether it is a reason to doubt the headline figures, and so is shown beside them."}
