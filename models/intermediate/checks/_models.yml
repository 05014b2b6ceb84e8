models:
  - name: int_check_members
    description: The nodes of each host list on which a check ran.

  - name: int_check_results
    description: >
      Each run of nccl-tests and each validation result, reduced to the one value that is compared
      with its peers.

  - name: int_check_sets
    description: Each host list on which a check ran, with where in the fleet its nodes are.

  - name: int_collective_results
    description: >
      One row per run of nccl-tests and line of results. Published as fct_collective_results, which
      describes the columns.
    data_tests:
      - grain: {arguments: {key: [check_id, result_no]}}
