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

unit_tests:
  - name: alarms_across_a_rack_are_one_event
    model: fct_facility_events
    given:
      - input: ref('fct_bmc_events')
        format: csv
        rows: |
          bmc_event_id,cluster,node,category,severity,is_recovery,message,occurred_at
          e1,c,a,power,critical,false,PSU 1 failed,2026-03-01 00:00:00
          e2,c,b,power,warning,false,PSU 2 failed,2026-03-01 00:05:00
          e3,c,b,power,ok,false,PSU 2 present,2026-03-01 00:06:00
          e4,c,a,fan,warning,false,Fan 3 slow,2026-03-01 00:01:00
      - {input: ref('dim_nodes'), rows: [{cluster: c, node: a, rack: r1}, {cluster: c, node: b, rack: r1}]}
      - {input: ref('int_recorded_faults'), rows: []}
      - {input: ref('int_fault_nodes'), rows: []}
      - {input: ref('fct_interruptions'), rows: []}
    expect:
      rows:
        - {kind: psu, component: rack, place: r1, bmc_entries: 2, is_critical: true}
        - {kind: fan, component: node, place: a, bmc_entries: 1, is_critical: false}
