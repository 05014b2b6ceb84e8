models:
  - name: int_clusters
    description: >
      One row per cluster, with its basis and the window in which an interruption could have been
      seen. Published as dim_clusters, which describes the columns.
    data_tests:
      - grain: {arguments: {key: [cluster]}}

  - name: int_declared_nodes
    description: Nodes whose existence or size is known only from the `--nodes` option of an ingest.

  - name: int_domain_days
    description: For each cluster and day, the GPU-hours that its NVLink domains left unused.

  - name: int_exposure
    description: >
      One row per span of time in which a node's GPUs were installed, down, allocated or on standby,
      within its cluster's observed window, cut where a blind spot begins or ends. Published as
      fct_exposure, which describes the columns.

  - name: int_exposure_daily
    description: >
      The GPU-hours of each cluster on each observed day, including days on which nothing ran.

  - name: int_gpus
    description: >
      One row per GPU and stay in one slot of one node. Published as dim_gpus, which describes the
      columns.
    data_tests:
      - grain: {arguments: {key: [cluster, gpu_uuid, valid_from]}}

  - name: int_node_attributes
    description: >
      One row per node and attribute, the inventory's extra columns among them. Published as
      dim_node_attributes, which describes the columns.
    data_tests:
      - grain: {arguments: {key: [cluster, node, attribute]}}

  - name: int_node_slices
    description: >
      The NVLink domain and slice size of each node, in clusters whose occupancy is known. A row
      with no node stands for attempts that list no nodes.

  - name: int_node_states
    description: >
      One row per node that Slurm's records name, with the state in which it was last seen.
      Published as dim_node_states, which describes the columns.
    data_tests:
      - grain: {arguments: {key: [cluster, node]}}

  - name: int_nodes
    description: >
      One row per node, as last described. Published as dim_nodes, which describes the columns.
    data_tests:
      - grain: {arguments: {key: [cluster, node]}}

  - name: int_platforms
    description: One row per platform. Published as dim_platforms, which describes the columns.
    data_tests:
      - grain: {arguments: {key: [platform]}}

  - name: int_service_spells
    description: >
      The periods in which each node was in service. A period ends, at the latest, when the next
      begins.

  - name: int_slurm_coverage
    description: >
      The period in which each file of Slurm's node records would have shown a fault. A snapshot
      covers no period.

  - name: int_source_clusters
    description: The days that each ingested file covers, by cluster and kind of record.

  - name: int_stated_attributes
    description: >
      The value of each attribute of each node. The inventory's latest entry wins over snapshots.

  - name: int_topology
    description: >
      One row per block or switch and member of it, from the newest file that has its topology.
      Published as dim_topology, which describes the columns.
    data_tests:
      - grain: {arguments: {key: [cluster, topology, kind, name, node, child_switch]}}
