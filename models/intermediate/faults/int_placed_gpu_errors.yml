unit_tests:
  - name: an_error_belongs_to_the_gpu_that_was_in_the_slot_at_the_time
    model: int_placed_gpu_errors
    given:
      - input: ref('int_gpu_errors')
        rows:
          - {error_id: early, cluster: c, node: n1, pci_address: p, occurred_at: "2026-02-01"}
          - {error_id: skewed, cluster: c, node: n1, pci_address: p, occurred_at: "2026-03-09 23:59:59"}
          - {error_id: untimed, cluster: c, node: n1, pci_address: p}
      - input: ref('int_gpus')
        rows:
          - {gpu_uuid: old, cluster: c, node: n1, pci_address: p, is_first_in_slot: true, valid_from: "2026-03-01", valid_to: "2026-03-10"}
          - {gpu_uuid: new, cluster: c, node: n1, pci_address: p, is_first_in_slot: false, valid_from: "2026-03-10"}
      - {input: ref('int_episode_faults'), rows: []}
    expect:
      rows:
        - {error_id: early, gpu_uuid: old}
        - {error_id: skewed, gpu_uuid: new}
        - {error_id: untimed, gpu_uuid: null}
