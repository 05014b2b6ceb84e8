unit_tests:
  - name: the_root_is_the_cause_even_where_a_follow_on_is_logged_first
    model: int_error_episodes
    given:
      - input: ref('int_fault_signals')
        format: csv
        rows: |
          cluster,node,occurred_at,kind,code,failure_class,is_follow_on,kills_job,caused_by_code,label,is_injected
          c,n1,2026-03-01 00:00:00,sxid,20034,nvlink,true,true,,SXid 20034,false
          c,n1,2026-03-01 00:00:05,xid,79,gpu,false,true,,Xid 79,false
          c,n2,2026-03-01 00:00:00,xid,145,nvlink,true,false,,Xid 145,false
          c,n2,2026-03-01 00:00:01,xid,45,,true,false,145,Xid 45,false
    expect:
      rows:
        - {node: n1, root_error: Xid 79, killed_at: "2026-03-01 00:00:00", is_sympathetic: false}
        - {node: n2, root_error: Xid 145, killed_at: "2026-03-01 00:00:00", is_sympathetic: true}
