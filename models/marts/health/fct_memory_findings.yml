models:
  - name: fct_memory_findings
    description: >
      One row per part, signature and run of days on which it shows. A run ends after more than
      memory_horizon_days without it.
    config:
      contract: {enforced: true}
    data_tests:
      - grain: {arguments: {key: [cluster, part, signature, raised_at]}}
    columns:
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: node, data_type: string, description: "Where the part was last seen."}
      - {name: memory, data_type: string, description: "One of gpu and host."}
      - {name: part, data_type: string, description: "As in fct_memory_signals."}
      - {name: slot, data_type: string, description: "The GPU's index there, else its PCI address."}
      - {name: serial, data_type: string, description: "The serial of the GPU's board."}
      - {name: signature, data_type: string, description: "What shows, such as remap_failed or correctable_rising."}
      - {name: kind, data_type: string, description: "One of return (a vendor's criterion), reset and warning."}
      - {name: raised_at, data_type: timestamp, description: "The end of its first day. Nothing later bears on whether it is raised."}
      - {name: due_at, data_type: timestamp, description: "The end of the time in which a warning foretells a fault."}
      - {name: last_at, data_type: timestamp, description: "When it last showed."}
      - {name: days, data_type: bigint, description: "On how many days it showed."}
      - {name: last_amount, data_type: double, description: "The count or level on its last day."}
      - {name: is_current, data_type: boolean, description: "The part is still in, no later reading clears it, and it is recent or a return criterion."}
      - {name: outcome, data_type: string, description: "What came of a warning by due_at: failed, swapped, survived, open, or unwatched where no fault records cover that time."}
      - {name: is_settled, data_type: boolean, description: "Whether fault records cover all the time until due_at. Score only these, as faults come in sooner than survivals."}
      - {name: failed_at, data_type: timestamp, description: "When the foretold fault began; the last, on a day with several."}
      - {name: fault_id, data_type: string, description: "That fault; see fct_faults."}

unit_tests:
  - name: a_warning_is_judged_by_the_next_14_days
    model: fct_memory_findings
    given:
      - input: ref('int_memory_signatures')
        format: sql
        rows: |
          select
            'c' as cluster, 'hbm' as memory, 'rising' as signature, 'correctable' as signal, 'uuid' as named_by,
            date '2026-03-01' as day, 1 as day_number, timestamp '2026-03-01' as last_at, 60 as amount, '0' as slot,
            unnest(['a', 'b']) as part, unnest(['a', 'b']) as node
      - input: ref('fct_memory_signals')
        format: csv
        rows: |
          cluster,memory,named_by,node,part,signal,source,last_at
          c,hbm,uuid,a,a,correctable,telemetry,2026-03-01
          c,hbm,uuid,b,b,correctable,telemetry,2026-03-01
          c,hbm,uuid,a,a,uncorrectable,fault,2026-03-15
          c,hbm,uuid,b,b,uncorrectable,fault,2026-03-16
      - input: ref('int_memory_swaps')
        format: sql
        rows: select '' as cluster, '' as node, '' as memory, '' as slot, null::timestamp as swapped_at
      - {input: ref('dim_gpus'), rows: []}
      - input: ref('dim_clusters')
        rows: [{cluster: c, has_fault_records: true, observed_from: "2026-01-01", observed_to: "2026-04-01"}]
    expect:
      rows:
        - {part: a, raised_at: "2026-03-02", due_at: "2026-03-16", outcome: failed}
        - {part: b, raised_at: "2026-03-02", due_at: "2026-03-16", outcome: survived}
