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

unit_tests:
  - name: a_flap_takes_the_next_stop_on_its_node_unless_the_node_was_down
    model: fct_network_flaps
    given:
      - input: ref('int_flap_reaches')
        format: sql
        rows: |
          select
            *, 'c' as cluster, 'node' as reach, node as place, date '2026-03-02' as week, null as platform,
            null as link, null as tier, null as building, null as recovered_at, null as losses, null as source_id,
            null as source_line
          from (values
            ('before', 'a', timestamp '2026-03-03 11:45:00'),
            ('early', 'a', timestamp '2026-03-03 11:35:00'),
            ('down', 'b', timestamp '2026-03-03 11:45:00')
          ) as flaps (flap_id, node, occurred_at)
      - input: ref('fct_interruptions')
        rows:
          - {interruption_id: stop, cluster: c, attempt_id: x, occurred_at: "2026-03-03 12:00:00", is_counted: true, failure_class: network}
      - input: ref('fct_node_outages')
        rows: [{cluster: c, node: b, started_at: "2026-03-03 11:00:00", counted_until: "2026-03-04"}]
      - input: ref('dim_clusters')
        rows: [{cluster: c, basis: allocated, observed_from: "2026-03-03", observed_to: "2026-03-10"}]
      - {input: ref('fct_job_attempts'), rows: [{attempt_id: x, node_count: 2}]}
      - input: ref('fct_attempt_nodes')
        rows: [{attempt_id: x, cluster: c, node: a}, {attempt_id: x, cluster: c, node: b}]
      - {input: ref('fct_attribution_gaps'), rows: []}
      - {input: ref('dim_nodes'), rows: []}
    expect:
      rows:
        # A stop may follow a flap by up to 10 + 10 minutes.
        - {flap_id: before, is_in_outage: false, stop_id: stop}
        - {flap_id: early, is_in_outage: false, stop_id: null}
        - {flap_id: down, is_in_outage: true, stop_id: null}
