models:
  - name: mart_job_spread
    description: >
      One row per attempt whose nodes all lie in blocks, by the newest layout.
    config:
      contract: {enforced: true}
    data_tests:
      - grain: {arguments: {key: [attempt_id]}}
    columns:
      - {name: attempt_id, data_type: string, description: "{{ doc('attempt_id') }}"}
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: job_id, data_type: string, description: "{{ doc('job_id') }}"}
      - {name: attempt, data_type: bigint, description: "{{ doc('attempt') }}"}
      - {name: started_at, data_type: timestamp, description: "When it started."}
      - {name: gpu_hours, data_type: double, description: "GPUs × elapsed hours. Null where its GPUs are unknown."}
      - {name: node_count, data_type: bigint, description: "Nodes held."}
      - {name: blocks, data_type: bigint, description: "The blocks that they lie in."}
      - {name: fewest_blocks, data_type: bigint, description: "How many would have held them, at the size of the largest of those blocks."}
      - {name: spread, data_type: double, description: "blocks ÷ fewest_blocks. 1 is as tight as can be."}

unit_tests:
  - name: an_attempt_with_a_node_in_no_block_has_no_spread
    model: mart_job_spread
    given:
      - input: ref('int_attempt_places')
        rows:
          - {attempt_id: split, node_count: 2, nodes_in_blocks: 2, blocks: 2, block_nodes: 2}
          - {attempt_id: unknown, node_count: 2, nodes_in_blocks: 1, blocks: 1, block_nodes: 2}
      - input: ref('int_job_attempts')
        rows:
          - {attempt_id: split}
          - {attempt_id: unknown}
    expect:
      rows:
        - {attempt_id: split, blocks: 2, fewest_blocks: 1, spread: 2}
