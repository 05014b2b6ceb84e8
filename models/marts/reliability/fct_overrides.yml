models:
  - name: fct_overrides
    description: >
      One row per line of the workspace's overrides.csv, with what became of it.
    config:
      contract: {enforced: true}
    columns:
      - {name: line, data_type: bigint, description: "Its line in the file."}
      - {name: stated_id, data_type: string, description: "The id as written."}
      - {name: interruption_id, data_type: string, description: "The interruption that has, or had, that id. Null if none."}
      - {name: action, data_type: string, description: "One of class, owner, exclude, merge, dispute and reset."}
      - {name: value, data_type: string, description: "The class, the owner, or the id to merge into."}
      - {name: merged_into, data_type: string, description: "For a merge, the interruption that is kept."}
      - {name: author, data_type: string, description: "Who decided."}
      - {name: decided_on, data_type: date, description: "When."}
      - {name: reason, data_type: string, description: "Why."}
      - {name: status, data_type: string, description: "One of applied, superseded (by a later line), unmatched (no interruption has the id) and chained (it merges into one that is itself merged)."}
