models:
  - name: int_link_flaps
    description: >
      One row per link and second in which it went down. Published as fct_link_flaps, which
      describes the columns.
    data_tests:
      - grain: {arguments: {key: [cluster, node, link, occurred_at]}}

  - name: int_link_signals
    description: The recent daily signals of each NVLink, with the limit that its peers set.

  - name: int_link_states
    description: The state of each NVLink that has a recent reading or Xid.
