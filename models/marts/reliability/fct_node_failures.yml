models:
  - name: fct_node_failures
    description: >
      One row per unplanned outage, with whether it was a new fault of the node's own. Survival,
      supplier packs, firmware comparisons, spares and actions all take that from here.
    config:
      contract: {enforced: true}
    columns:
      - {name: outage_id, data_type: string, description: "The outage; see fct_node_outages."}
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: node, data_type: string, description: "{{ doc('node') }}"}
      - {name: fault_id, data_type: string, description: "Its first fault; see fct_faults."}
      - {name: component, data_type: string, description: "What the source lists that fault on: node, switch, domain, rack, pod or building."}
      - {name: failure_class, data_type: string, description: "{{ doc('failure_class') }}"}
      - {name: is_listed, data_type: boolean, description: "Whether a source lists it. Logs alone don't say when the node came back."}
      - {name: failed_at, data_type: timestamp, description: "When that fault began."}
      - {name: ended_at, data_type: timestamp, description: "When the outage ended. Null while it is open."}
      - {name: incident_id, data_type: string, description: "Its incident; see fct_incidents."}
      - {name: scope, data_type: string, description: "How far that incident reached; see fct_incidents."}
      - {name: is_shared, data_type: boolean, description: "Whether something larger than the node failed, as listed or as shown by many nodes going down together."}
      - {name: is_own_fault, data_type: boolean, description: "Whether it is a new fault of the node's own: not shared, and not a later outage of one that flaps."}
      - {name: is_hardware, data_type: boolean, description: "Whether its class or wording points to a broken part. False for software, a lost mount or a full disk; null where the cause is unknown."}
      - {name: episode_id, data_type: string, description: "The same for a node's own fault and its repeats, each within refail_days of the node's return. Null if shared."}
      - {name: opens_episode, data_type: boolean, description: "Whether it is the first of its episode."}
      - {name: end_is_unknown, data_type: boolean, description: "Whether it may have lasted beyond ended_at; see fct_node_outages."}
