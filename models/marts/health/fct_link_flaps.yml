models:
  - name: fct_link_flaps
    description: >
      One row per network link and second in which it went down.
    config:
      contract: {enforced: true}
    columns:
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: node, data_type: string, description: "{{ doc('node') }}"}
      - {name: link, data_type: string, description: "The link. From a host's log, the interface."}
      - {name: tier, data_type: string, description: "Its tier in the fabric, where the source says."}
      - {name: building, data_type: string, description: "Its building, where the source says."}
      - {name: occurred_at, data_type: timestamp, description: "The second in which it went down."}
      - {name: recovered_at, data_type: timestamp, description: "The second in which it next came up. Null where no log shows that."}
      - {name: losses, data_type: bigint, description: "How many times it was logged as down in that second."}
      - {name: source_id, data_type: string, description: "{{ doc('source_id') }}"}
      - {name: source_line, data_type: bigint, description: "{{ doc('source_line') }}"}
