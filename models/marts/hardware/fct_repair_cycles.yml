models:
  - name: fct_repair_cycles
    description: >
      One row per time that a node was out for a fault of its own, or was repaired without one.
    config:
      contract: {enforced: true}
    data_tests:
      - grain: {arguments: {key: [cycle_id]}}
    columns:
      - {name: cycle_id, data_type: string, description: "An id that is the same in every build."}
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: node, data_type: string, description: "{{ doc('node') }}"}
      - {name: fault_id, data_type: string, description: "The fault that began it; see fct_faults."}
      - {name: failure_class, data_type: string, description: "{{ doc('failure_class') }}"}
      - {name: started_at, data_type: timestamp, description: "The fault's start or, with none, the repair."}
      - {name: failed_at, data_type: timestamp, description: "When the fault began."}
      - {name: repaired_at, data_type: timestamp, description: "Its last repair on the sheet."}
      - {name: validated_at, data_type: timestamp, description: "By the sheet, else the last test that it passed while out, if it failed none later."}
      - {name: released_at, data_type: timestamp, description: "The end of a listed fault or drain, else the release on the sheet."}
      - {name: is_open, data_type: boolean, description: "Whether the node is still out."}
      - {name: parts, data_type: bigint, description: "Rows of the repair sheet."}
      - {name: repair_hours, data_type: double, description: "From the fault to the repair."}
      - {name: validation_hours, data_type: double, description: "From the repair to its validation."}
      - {name: release_hours, data_type: double, description: "From validation to release."}
      - {name: total_hours, data_type: double, description: "From the fault to release or, while it is open, to the end of the records."}
      - {name: was_validated, data_type: boolean, description: "Whether a validation is on record before its release. Null with neither a repair nor a test."}
      - {name: was_quarantined, data_type: boolean, description: "Whether no job started on it until its release. Null without job records."}
      - {name: next_failed_at, data_type: timestamp, description: "The first fault of its own after it came back."}
      - {name: follow_up_days, data_type: double, description: "The setting refail_days."}
      - {name: failed_again, data_type: boolean, description: "Whether that was within follow_up_days. Null where the records end sooner."}
      - {name: is_own_fault, data_type: boolean, description: "False for a repair with no fault on record, or after one that the node's rack shared."}
      - {name: was_working, data_type: boolean, description: "Whether a job held the node when it failed or within the hour before, or died on it within the day before. Null where no job records cover the fault."}
      - {name: is_planned, data_type: boolean, description: "True for a recall or another planned swap that follows no fault."}

unit_tests:
  - name: a_cycle_is_timed_by_stage_and_followed_for_a_week
    model: fct_repair_cycles
    given:
      - input: ref('fct_node_failures')
        rows:
          - {fault_id: first, cluster: c, node: n1, component: node, is_own_fault: true, is_listed: true, end_is_unknown: false, failed_at: "2026-03-01", ended_at: "2026-03-02"}
          - {fault_id: again, cluster: c, node: n1, component: node, is_own_fault: true, is_listed: true, end_is_unknown: false, failed_at: "2026-03-08"}
      - input: ref('fct_repairs')
        rows: [{fault_id: first, cluster: c, node: n1, repaired_at: "2026-03-01 10:00:00"}]
      - input: ref('fct_validations')
        rows: [{cluster: c, node: n1, passed: true, started_at: "2026-03-01 16:00:00"}]
      - input: ref('int_node_spells')
        rows: [{cluster: c, node: n1, watched_from: "2026-02-01", watched_to: "2026-03-10"}]
      - input: ref('dim_clusters')
        rows: [{cluster: c, basis: in_service, observed_from: "2026-02-01", observed_to: "2026-03-10"}]
      - {input: ref('fct_actions_taken'), rows: []}
      - input: ref('int_held_nodes')
        format: sql
        rows: |
          select '' as cluster, '' as node, '' as job_outcome, false as has_worked,
            null::timestamp as held_from, null::timestamp as held_to
    expect:
      rows:
        - {fault_id: first, is_open: false, repair_hours: 10, validation_hours: 6, release_hours: 8, total_hours: 24, failed_again: true}
        - {fault_id: again, is_open: true, repair_hours: null, validation_hours: null, release_hours: null, total_hours: 48, failed_again: null}
