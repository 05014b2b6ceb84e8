models:
  - name: int_event_incidents
    description: The incident of each event. An incident takes the id of its first event.

  - name: int_event_nodes
    description: >
      The nodes that each event struck, with their places in the fleet. The node is null if none is
      known.

  - name: int_events
    description: >
      The events that incidents are made of. Each is a fault that stops work, or an interruption
      that no fault explains.

  - name: int_incidents
    description: The incidents, each with how much of the fleet it reached.

  - name: int_node_failures
    description: >
      One row per unplanned outage, with whether it was a new fault of the node's own. Published as
      fct_node_failures, which describes the columns.
    data_tests:
      - grain: {arguments: {key: [outage_id]}}

  - name: int_shared_faults
    description: >
      Events that are no single node's fault, because something larger failed or many nodes failed
      together.
