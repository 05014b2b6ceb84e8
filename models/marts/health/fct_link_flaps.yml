models:
  - name: fct_link_flaps
    description: >
      One row per network link and second in which it went down.
    config:
      contract: {enforced: true}
    data_tests:
      - grain: {arguments: {key: [cluster, node, link, occurred_at]}}
    columns:
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: node, data_type: string, description: "{{ doc('node') }}"}
      - {name: link, data_type: string, description: "The link. From a host's log, the interface."}
      - {name: tier, data_type: string, description: "Its tier in the fabric, where the source says."}
      - {name: building, data_type: string, description: "Its building, where the source says."}
      - {name: occurred_at, data_type: timestamp, description: "The second in which it went down."}
      - {name: recovered_at, data_type: timestamp, description: "The second in which it next came up. Null where no log shows that."}
      - {name: losses, data_type: bigint, description: "How many times it was logged as down in that second."}
      - {name: source_id, data_type: string, description: "{{ doc('source_id') }}"}
      - {name: source_line, data_type: bigint, description: "{{ doc('source_line') }}"}

unit_tests:
  - name: a_flap_ends_at_the_next_recovery_and_copies_count_once
    model: fct_link_flaps
    given:
      - input: source('raw', 'link_events')
        format: csv
        rows: |
          node,link,occurred_at,event,source_id,source_line
          n1,ib0,2026-03-01 00:00:00.1,up,a,1
          n1,ib0,2026-03-01 00:00:00.6,down,a,2
          n1,ib0,2026-03-01 00:00:09.2,up,a,3
          n1,ib0,2026-03-01 00:00:00,down,b,1
          n1,ib0,2026-03-01 00:05:00,down,b,2
      - input: ref('stg_node_names')
        rows: [{stated_cluster: "", stated_node: n1, cluster: c, node: n1}]
    expect:
      rows:
        - {occurred_at: "2026-03-01 00:00:00", recovered_at: "2026-03-01 00:00:09", losses: 1}
        - {occurred_at: "2026-03-01 00:05:00", recovered_at: null, losses: 1}
