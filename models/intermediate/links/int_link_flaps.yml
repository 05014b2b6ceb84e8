unit_tests:
  - name: a_flap_ends_at_the_next_recovery_and_copies_count_once
    model: int_link_flaps
    given:
      - input: ref('stg_raw_link_events')
        format: csv
        rows: |
          node,link,occurred_at,event,source_id,source_line
          n1,ib0,2026-03-01 00:00:00.1,up,a,1
          n1,ib0,2026-03-01 00:00:00.6,down,a,2
          n1,ib0,2026-03-01 00:00:09.2,up,a,3
          n1,ib0,2026-03-01 00:00:00,down,b,1
          n1,ib0,2026-03-01 00:05:00,down,b,2
      - input: ref('int_node_names')
        rows: [{stated_cluster: "", stated_node: n1, cluster: c, node: n1}]
    expect:
      rows:
        - {occurred_at: "2026-03-01 00:00:00", recovered_at: "2026-03-01 00:00:09", losses: 1}
        - {occurred_at: "2026-03-01 00:05:00", recovered_at: null, losses: 1}
