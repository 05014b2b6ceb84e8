models:
  - name: stg_host_lists
    data_tests:
      - grain: {arguments: {key: [host_list_key, stated_cluster, node]}}
