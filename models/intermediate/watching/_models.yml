models:
  - name: int_blind_spans
    description: >
      The days on which neither a fault list nor a kernel log covered a GPU node. A row with no node
      stands for attempts that list no nodes.

  - name: int_blind_spots
    description: >
      One row per GPU node and stretch of whole days in which nothing would have recorded a fault of
      it. Published as fct_blind_spots, which describes the columns.
    data_tests:
      - grain: {arguments: {key: [cluster, node, started_at]}}

  - name: int_list_gaps
    description: >
      Periods in which a cluster's fault list is silent for too long, given its usual rate, to have
      been complete.

  - name: int_log_gaps
    description: >
      The periods of each GPU node's service that kernel logs don't cover, in clusters that have
      such logs.

  - name: int_node_groups
    description: >
      The groups that each GPU node belongs to, any of which a fault list may have left out as a
      whole.

  - name: int_silent_groups
    description: >
      Groups of nodes with no listed fault in a period when other nodes had too many for that to be
      chance.

  - name: int_unwatched_stops
    description: The ends and pauses of attempts that had most of their nodes in a blind spot.

  - name: int_watch_spans
    description: The time of each node with a blind spot, cut into watched and unwatched spans.

  - name: int_watched_clusters
    description: >
      The clusters that have blind spots, and whether the watched part of each can represent the
      whole.
