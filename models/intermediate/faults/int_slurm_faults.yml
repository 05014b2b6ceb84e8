unit_tests:
  - name: sacctmgr_gives_the_times_and_any_source_the_reason
    model: int_slurm_faults
    given:
      - input: ref('int_slurm_spans')
        format: csv
        rows: |
          cluster,node,origin,condition,is_dead,in_maintenance,is_certain,reason,started_at,ended_at,source_id
          c,n1,event,drained,false,false,true,ticket,2026-03-02,2026-03-03,a
          c,n1,log,draining,false,false,false,fan,2026-03-01,2026-03-04,b
          c,n2,log,draining,false,false,false,fan,2026-03-01,,b
      - input: ref('int_cause_classes')
        rows:
          - {source_class: "", cause: ticket, failure_class: unattributed, planned: false}
          - {source_class: "", cause: fan, failure_class: cooling, planned: false}
    expect:
      rows:
        - {node: n1, started_at: "2026-03-02", ended_at: "2026-03-03", description: fan, planned: false, is_drain: true}
