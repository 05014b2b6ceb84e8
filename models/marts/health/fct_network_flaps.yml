models:
  - name: fct_network_flaps
    description: >
      One row per flap of a backend link, with the job that stopped after it and the chance that one would have.
    config:
      contract: {enforced: true}
    data_tests:
      - grain: {arguments: {key: [flap_id]}}
    columns:
      - {name: flap_id, data_type: string, description: "An id from its link and time."}
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: platform, data_type: string, description: "That of its node. Null for a link between switches."}
      - {name: node, data_type: string, description: "{{ doc('node') }}"}
      - {name: link, data_type: string, description: "The link. From a host's log, the interface."}
      - {name: tier, data_type: string, description: "As stated, else `host` for a node's link."}
      - {name: building, data_type: string, description: "As stated, else its node's."}
      - {name: occurred_at, data_type: timestamp, description: "The second in which it went down."}
      - {name: recovered_at, data_type: timestamp, description: "The second in which it next came up. Null where no record shows that."}
      - {name: losses, data_type: bigint, description: "How many times it was logged as down in that second."}
      - {name: is_in_outage, data_type: boolean, description: "Its node was already out of service, so reports leave it out."}
      - {name: reach, data_type: string, description: "Whose jobs it could have stopped: its `node`, `building` or `cluster`."}
      - {name: stop_id, data_type: string, description: "The interruption, or unexplained failure, that followed it within its reach."}
      - {name: attempt_id, data_type: string, description: "The attempt that stopped."}
      - {name: is_network_interruption, data_type: boolean, description: "Whether that stop is an interruption of class network."}
      - {name: chance, data_type: double, description: "The share of that week at which a flap there would have been followed by a stop. Null in an outage, and where no job records cover it."}
      - {name: source_id, data_type: string, description: "{{ doc('source_id') }}"}
      - {name: source_line, data_type: bigint, description: "{{ doc('source_line') }}"}
