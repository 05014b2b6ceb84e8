unit_tests:
  - name: a_repair_dated_by_day_takes_that_days_fault
    model: int_repairs
    given:
      - input: ref('int_deduped_repairs')
        format: sql
        rows: |
          select
            *, 'c' as cluster, 'n1' as node, null as serial_out, null as serial_in, null as validated_at,
            null as released_at, null as supplier, null as rma, null as outcome, null as source_id, null as source_line
          from (values
            ('gpu', timestamp '2026-03-01', null),
            ('nic', timestamp '2026-03-10', 'Recall of a defect'),
            ('fan', timestamp '2026-03-20', null)
          ) as repairs (part, repaired_at, reason)
      - input: ref('int_node_failures')
        rows:
          - {fault_id: f, cluster: c, node: n1, component: node, failed_at: "2026-03-01 14:00:00", ended_at: "2026-03-02", is_listed: true, end_is_unknown: false}
    expect:
      rows:
        - {part: gpu, fault_id: f, planned: false}
        - {part: nic, fault_id: null, planned: true}
        - {part: fan, fault_id: null, planned: null}
