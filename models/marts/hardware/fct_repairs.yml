models:
  - name: fct_repairs
    description: >
      One row per repair of one part on one node.
    config:
      contract: {enforced: true}
    columns:
      - {name: repair_id, data_type: string, description: "An id that is the same in every build."}
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: node, data_type: string, description: "{{ doc('node') }}"}
      - {name: part, data_type: string, description: "What was repaired or swapped, in lower case."}
      - {name: repaired_at, data_type: timestamp, description: "When the work was done."}
      - {name: serial_out, data_type: string, description: "The serial of the part taken out."}
      - {name: serial_in, data_type: string, description: "The serial of the part put in."}
      - {name: reason, data_type: string, description: "Why, in the source's words."}
      - {name: validated_at, data_type: timestamp, description: "When the node passed its checks. Null if none are on record."}
      - {name: released_at, data_type: timestamp, description: "When it went back to work. Null if that is not on record."}
      - {name: supplier, data_type: string, description: "Who supplied the part."}
      - {name: rma, data_type: string, description: "The number of the return."}
      - {name: outcome, data_type: string, description: "What came of it, in the source's words."}
      - {name: source_id, data_type: string, description: "{{ doc('source_id') }}"}
      - {name: source_line, data_type: bigint, description: "{{ doc('source_line') }}"}
      - {name: fault_id, data_type: string, description: "The fault that it mended: the one that last took the node out, if that was recent."}
      - {name: planned, data_type: boolean, description: "True where the reason names a recall, an upgrade or other planned work. False where it names a failure, or a fault lies behind the repair. Null where nothing says."}
