models:
  - name: fct_bmc_events
    description: >
      One row per entry in a BMC's event log, or sighting of a leak detector in alarm.
    config:
      contract: {enforced: true}
    columns:
      - {name: bmc_event_id, data_type: string, description: "An id that is the same in every build."}
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: node, data_type: string, description: "{{ doc('node') }}"}
      - {name: occurred_at, data_type: timestamp, description: "The driver's time where the message has one, else the BMC's. Null where neither can be right."}
      - {name: stated_time, data_type: string, description: "The time as the BMC gave it."}
      - {name: is_clock_impossible, data_type: boolean, description: "Whether that time is missing or can't be right."}
      - {name: category, data_type: string, description: "By its words, one of power, fan, thermal, leak, xid, sxid and other."}
      - {name: severity, data_type: string, description: "The BMC's own, in lower case. Harmless entries may be critical."}
      - {name: is_recovery, data_type: boolean, description: "Whether it reports that a condition has ended."}
      - {name: component, data_type: string, description: "The sensor or part that it names."}
      - {name: code, data_type: bigint, description: "The XID or SXID in its message."}
      - {name: reading, data_type: double, description: "The sensor's reading, as stated. A failed sensor gives impossible ones."}
      - {name: threshold, data_type: double, description: "The threshold that it crossed."}
      - {name: message_id, data_type: string, description: "Its id in a Redfish message registry."}
      - {name: message, data_type: string, description: "The BMC's own wording."}
      - {name: source_id, data_type: string, description: "{{ doc('source_id') }}"}
      - {name: source_line, data_type: bigint, description: "{{ doc('source_line') }}"}
