unit_tests:
  - name: an_attempt_is_placed_by_the_nodes_of_its_list
    model: int_attempt_places
    given:
      - input: ref('int_nodes')
        format: csv
        rows: |
          cluster,node,domain,platform
          c,a1,a,old
          c,a2,a,old
          c,b1,b,new
          c,loose,,
      - input: ref('int_host_lists')
        format: csv
        rows: |
          host_list_key,stated_cluster,node
          x,c,a1
          x,c,b1
          y,c,a2
          y,c,loose
      - input: ref('int_attempts')
        format: csv
        rows: |
          attempt_id,cluster,stated_cluster,host_list_key,started_at
          split,c,c,x,2026-03-01 00:00:00
          partly,c,c,y,2026-03-01 00:00:00
          waiting,c,c,y,
    expect:
      rows:
        - {attempt_id: split, first_platform: new, last_platform: old, platform: mixed, node_count: 2, nodes_in_blocks: 2, blocks: 2, block_nodes: 2}
        - {attempt_id: partly, first_platform: old, last_platform: old, platform: old, node_count: 2, nodes_in_blocks: 1, blocks: 1, block_nodes: 2}
