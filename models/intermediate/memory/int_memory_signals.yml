unit_tests:
  - name: a_swap_starts_a_new_part_where_no_uuid_is_known
    model: int_memory_signals
    given:
      - input: ref('int_memory_events')
        format: sql
        rows: |
          select
            'c' as cluster, 'n1' as node, 'hbm' as memory, '3' as gpu, null::string as gpu_uuid,
            'uncorrectable' as signal, 'log' as source, null::string as fault_id, 1 as amount,
            unnest(['2026-03-01 01:00', '2026-03-01 02:00', '2026-03-09 01:00'])::timestamp as occurred_at
      - input: ref('int_memory_counters')
        format: sql
        rows: |
          select '' as cluster, '' as node, '' as memory, '' as gpu, '' as gpu_uuid, '' as signal,
            null::date as day, 0 as amount, 0 as days_covered, null::timestamp as last_at
          where false
      - input: ref('int_memory_swaps')
        format: sql
        rows: select 'c' as cluster, 'n1' as node, 'hbm' as memory, '3' as slot, timestamp '2026-03-05' as swapped_at
      - {input: ref('int_gpus'), rows: []}
    expect:
      rows:
        - {part: n1/3, day: "2026-03-01", amount: 2, named_by: index}
        - {part: "n1/3#2", day: "2026-03-09", amount: 1, named_by: index}
