models:
  - name: fct_hardware_spells
    description: >
      One row per unit of hardware and stretch in which it was at risk of failing. A failure, an
      outage, a swap or the end of the records closes a stretch.
    config:
      contract: {enforced: true}
    data_tests:
      - grain: {arguments: {key: [kind, cluster, node, unit, started_at, ended_at]}}
    columns:
      - {name: kind, data_type: string, description: "One of node, gpu, part and link."}
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: unit, data_type: string, description: "Its name, which is unique within a kind and cluster. The second unit in one place ends in `#2`."}
      - {name: node, data_type: string, description: "The node that it is, or is in."}
      - {name: units, data_type: bigint, description: "How many units the row stands for: a node's GPUs that never failed or were swapped share a row."}
      - {name: born_at, data_type: timestamp, description: "When its age was zero. Null where no record says."}
      - {name: started_at, data_type: timestamp, description: "When the stretch began."}
      - {name: ended_at, data_type: timestamp, description: "When it ended."}
      - {name: failed, data_type: boolean, description: "Whether the unit's own failure ended it. Otherwise it is censored."}
      - {name: failure_class, data_type: string, description: "{{ doc('failure_class') }}"}
      - {name: fault_id, data_type: string, description: "The fault behind the failure; see fct_faults."}
      - {name: part, data_type: string, description: "For a part, its kind."}
      - {name: supplier, data_type: string, description: "For a part, the supplier on the repair that put it in."}
      - {name: tier, data_type: string, description: "For a link, its tier in the fabric."}
      - {name: building, data_type: string, description: "For a link, its building, where its own records say."}
      - {name: installed_at, data_type: timestamp, description: "As `born_at`, but a node or GPU that replaced a failed one has the date of the one that it replaced."}
      - {name: repeats_until, data_type: timestamp, description: "For a node or GPU, until when a fault would be a repeat of the node's last, by `refail_days`. Null if that was over before the stretch began."}
