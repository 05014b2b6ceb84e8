models:
  - name: fct_incidents
    description: >
      One row per incident, which is the faults and interruptions that share a cause. Nodes that go
      down together are one incident, and so is a node that flaps or fails job after job.
    config:
      contract: {enforced: true}
    data_tests:
      - grain: {arguments: {key: [incident_id]}}
    columns:
      - {name: incident_id, data_type: string, description: "An id that is the same in every build. It is that of its first fault, if it began with one."}
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: started_at, data_type: timestamp, description: "When its first fault or interruption came."}
      - {name: ended_at, data_type: timestamp, description: "When its last one ended. Null while any is open."}
      - {name: failure_class, data_type: string, description: "The class of its first fault that has one, before any override."}
      - {name: scope, data_type: string, description: "switch or filesystem where one of those failed. Else the smallest of node, rack, pod, building and cluster that is known to hold all its nodes, or unknown for a job's stop on no known node."}
      - {name: is_shared, data_type: boolean, description: "Whether something larger than a node failed."}
      - {name: nodes, data_type: bigint, description: "How many nodes it struck, with those that were down already."}
      - {name: racks, data_type: bigint, description: "How many racks or NVLink domains those are known to be in."}
      - {name: outages, data_type: bigint, description: "How many outages it began."}
      - {name: interruptions, data_type: bigint, description: "How many of its interruptions are counted in the rates."}
      - {name: interrupted_at, data_type: timestamp, description: "When the first of those came. Null if it has none."}
