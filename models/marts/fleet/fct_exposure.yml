models:
  - name: fct_exposure
    description: >
      One row per span in which a node's GPUs were installed, down, allocated or on standby, cut at its blind spots.
    config:
      contract: {enforced: true}
    columns:
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: node, data_type: string, description: "The node. Null for an attempt that lists none."}
      - {name: kind, data_type: string, description: "One of installed, down, allocated (less standby), standby (held by an attempt as spares) and maybe_down (an outage whose end is unknown, to the end of its day; it enters no sum)."}
      - {name: started_at, data_type: timestamp, description: "Its start, clipped to the observed window."}
      - {name: ended_at, data_type: timestamp, description: "Its end, clipped likewise."}
      - {name: gpus, data_type: double, description: "How many GPUs."}
      - {name: is_watched, data_type: boolean, description: "False in a blind spot; see fct_blind_spots."}
      - {name: is_counted, data_type: boolean, description: "False in a blind spot that the rates leave out."}
      - {name: held_from, data_type: timestamp, description: "The start of the attempt that held the GPUs. Null for installed and down."}
