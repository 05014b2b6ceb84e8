models:
  - name: int_host_lists
    description: >
      The nodes of each host list under their standard names, for each cluster stated beside the
      list.
    data_tests:
      - grain: {arguments: {key: [host_list_key, stated_cluster, node]}}

  - name: int_list_members
    description: The node names in each host list, as the files spell them.

  - name: int_list_uses
    description: >
      Each host list that a raw table uses, with the cluster stated beside it and one file that
      holds its nodes.

  - name: int_logged_names
    description: >
      The node names that appear in logs. The files are split into 16 groups, so that a new file
      rebuilds only one.

  - name: int_node_mentions
    description: Every spelling of a node and its cluster, with the raw tables that use it.

  - name: int_node_names
    description: The standard node and cluster name for every spelling in the raw data.
