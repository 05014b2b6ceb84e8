unit_tests:
  - name: a_swap_and_a_move_each_end_a_stay
    model: int_gpus
    given:
      - input: ref('int_deduped_sightings')
        format: csv
        rows: |
          cluster,node,pci_address,gpu_uuid,observed_at
          c,n1,0000:0a:00,old,2026-03-01
          c,n1,0000:0a:00,new,2026-03-02
          c,n2,0000:0a:00,new,2026-03-03
    expect:
      rows:
        - {node: n1, gpu_uuid: old, valid_from: "2026-03-01", valid_to: "2026-03-02"}
        - {node: n1, gpu_uuid: new, valid_from: "2026-03-02", valid_to: "2026-03-03"}
        - {node: n2, gpu_uuid: new, valid_from: "2026-03-03", valid_to: null}
