models:
  - name: fct_facility_events
    description: >
      One row per episode of trouble with power or cooling: a run of a BMC's alarms, a fault of class
      power or cooling, or both together. Those of one kind, rack and time are one.
    config:
      contract: {enforced: true}
    data_tests:
      - grain: {arguments: {key: [event_id]}}
    columns:
      - {name: event_id, data_type: string, description: "The id of its first fault, or of one of its entries in fct_bmc_events."}
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: platform, data_type: string, description: "The platform, where all its nodes have the same."}
      - {name: component, data_type: string, description: "A node, or something larger, as in fct_faults."}
      - {name: place, data_type: string, description: "That component's name."}
      - {name: kind, data_type: string, description: "By its words, one of psu, power, leak, coolant, fan and thermal."}
      - {name: occurred_at, data_type: timestamp, description: "Its first sign. Null where the BMC's clock can't be right."}
      - {name: bmc_entries, data_type: bigint, description: "How many alarms it gathers."}
      - {name: is_critical, data_type: boolean, description: "Whether a BMC called any of them critical."}
      - {name: fault_id, data_type: string, description: "Its first fault, if it has any; see fct_faults."}
      - {name: faults, data_type: bigint, description: "How many faults it gathers."}
      - {name: interruptions, data_type: bigint, description: "The interruptions on record that those faults explain."}
      - {name: gpu_hours_lost, data_type: double, description: "What they cost. Null with none."}
      - {name: message, data_type: string, description: "The wording of the fault, or of one of the alarms."}
      - {name: source_id, data_type: string, description: "{{ doc('source_id') }}"}
      - {name: source_line, data_type: bigint, description: "{{ doc('source_line') }}"}
