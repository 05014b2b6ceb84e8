models:
  - name: int_rolled_alarms
    description: >
      The readings of Xid gauges and fault counters that begin or end a run of one value within a
      day. Evidence cites these.

  - name: int_rolled_idleness
    description: For each GPU and day, the periods in which every reading showed it unused.

  - name: int_rolled_loads
    description: The power that each node's GPUs drew at each tick of its cluster's clock.

  - name: int_rolled_minutes
    description: The minutes in which each cluster was scraped.

  - name: int_rolled_series
    description: A summary of each telemetry series for each day, from that day's samples alone.

  - name: int_rolled_spellings
    description: >
      Daily totals of each series as the raw samples name it. For most series this is the only pass
      over their samples.

  - name: int_rolled_throttling
    description: >
      The throttling of each GPU by day and cause, for every cause that could be observed.
