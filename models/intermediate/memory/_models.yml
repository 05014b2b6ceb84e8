models:
  - name: int_memory_counters
    description: The daily memory counters of each GPU and host, from telemetry.

  - name: int_memory_events
    description: The log lines, BMC entries and faults that are about memory and have a time.

  - name: int_memory_signals
    description: >
      One row per GPU or host's memory, node, signal, source and day. Published as
      fct_memory_signals, which describes the columns.
    data_tests:
      - grain: {arguments: {key: [cluster, node, part, signal, source, day]}}

  - name: int_memory_signatures
    description: >
      The days on which each part shows a signature of failing memory, judged only by that day and
      earlier ones.

  - name: int_memory_swaps
    description: >
      Each replacement of a GPU or of a host's memory. One with no slot may have been of any on the
      node.
