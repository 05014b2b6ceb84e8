unit_tests:
  - name: a_spell_ends_where_the_next_begins
    model: int_service_spells
    given:
      - input: ref('int_deduped_inventory')
        rows:
          - {cluster: c, node: a, gpus: 8}
          - {cluster: c, node: a, gpus: 4, in_service_from: "2026-03-02"}
      - {input: ref('int_deduped_node_facts'), rows: []}
      - {input: ref('int_declared_nodes'), rows: []}
    expect:
      rows:
        - {gpus: 8, in_service_to: "2026-03-02"}
        - {gpus: 4, in_service_to: null}
