models:
  - name: int_application_stops
    description: >
      Job stops that came just after an error in the job's own program, so infrastructure is not
      blamed for them.

  - name: int_attempt_faults
    description: >
      The candidate faults for each stop of an attempt, with one row per stop, fault and node.

  - name: int_attribution_gaps
    description: >
      One row per stop whose cause is not known, with the inputs that were missing when it happened.
      Published as fct_attribution_gaps, which describes the columns.
    data_tests:
      - grain: {arguments: {key: [stop_id]}}

  - name: int_evidence
    description: >
      One row per interruption and record that is evidence for it. Published as fct_evidence, which
      describes the columns.

  - name: int_fault_strikes
    description: The moments at which each fault could have stopped a job on each of its nodes.

  - name: int_found_interruptions
    description: >
      Interruptions before any override is applied. They are the stops that have evidence, plus the
      entries in the operator's log.

  - name: int_interruption_costs
    description: >
      The GPU-hours and money that each interruption cost, from the node's outage or from the
      goodput ledger.

  - name: int_interruption_ids
    description: >
      One row per id that an interruption has, or would have had while only some of its records were
      in. Published as dim_interruption_ids, which describes the columns.
    data_tests:
      - grain: {arguments: {key: [known_id]}}

  - name: int_job_stops
    description: >
      Each end or pause of an attempt that infrastructure may have caused, with the time window in
      which to look for a fault.

  - name: int_judged_interruptions
    description: >
      Interruptions after overrides, with everything but their cost. The goodput ledger works out
      the cost from these rows.

  - name: int_logged_stops
    description: >
      Each entry in the operator's log, matched to a stop in int_stops. An entry with no match gets
      a stop id of its own.

  - name: int_overrides
    description: >
      One row per line of overrides.csv, with what became of it. Published as fct_overrides, which
      describes the columns.
    data_tests:
      - grain: {arguments: {key: [line]}}

  - name: int_stops
    description: >
      Every event that may be an interruption. With job records these are the ends and pauses of
      attempts, and without them the unplanned outages.

  - name: int_upstream_faults
    description: >
      Faults of file systems and higher-level switches that can explain a stop, although they take
      no node down.
