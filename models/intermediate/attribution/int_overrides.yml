unit_tests:
  - name: the_last_verdict_wins_and_a_ring_of_merges_is_refused
    model: int_overrides
    given:
      - input: ref('stg_raw_overrides')
        rows:
          - {line: 2, stated_id: a, action: exclude}
          - {line: 3, stated_id: old_a, action: dispute}
          - {line: 4, stated_id: unknown, action: exclude}
          - {line: 5, stated_id: b, action: merge, value: c}
          - {line: 6, stated_id: c, action: merge, value: b}
      - input: ref('int_interruption_ids')
        rows:
          - {known_id: a, interruption_id: a}
          - {known_id: old_a, interruption_id: a}
          - {known_id: b, interruption_id: b}
          - {known_id: c, interruption_id: c}
    expect:
      rows:
        - {line: 2, status: superseded}
        - {line: 3, status: applied}
        - {line: 4, status: unmatched}
        - {line: 5, status: chained}
        - {line: 6, status: chained}
