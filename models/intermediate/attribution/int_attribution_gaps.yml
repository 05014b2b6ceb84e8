unit_tests:
  - name: an_unexplained_stop_names_the_inputs_that_were_missing
    model: int_attribution_gaps
    given:
      - input: ref('int_judged_interruptions')
        rows: [{interruption_id: logged, cluster: c, node: a, is_counted: true, failure_class: unattributed, occurred_at: "2026-03-05"}]
      - input: ref('int_job_stops')
        rows:
          - {stop_id: failed, cluster: c, attempt_id: x, outcome: FAILED, occurred_at: "2026-03-20"}
          - {stop_id: own_bug, cluster: c, attempt_id: z, outcome: FAILED, occurred_at: "2026-03-20"}
      - {input: ref('int_application_stops'), rows: [{stop_id: own_bug}]}
      - input: ref('int_held_nodes')
        format: sql
        rows: select 'x' as attempt_id, unnest(['a', 'b']) as node
      - input: ref('int_log_coverage')
        rows: [{cluster: c, node: a, log: kernel, watched_from: "2026-03-01", watched_to: "2026-04-01"}]
      - input: ref('int_source_clusters')
        rows: [{cluster: c, kind: faults, observed_from: "2026-03-01", observed_to: "2026-03-10"}]
      - {input: ref('int_training_attempts'), rows: []}
    expect:
      rows:
        - {stop_id: logged, kind: unattributed, lacks_fault_list: false, lacks_kernel_log: false, lacks_training_log: false}
        - {stop_id: failed, kind: unexplained_failure, lacks_fault_list: true, lacks_kernel_log: true, lacks_training_log: true}
