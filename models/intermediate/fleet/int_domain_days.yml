unit_tests:
  - name: nodes_that_are_alike_each_count
    description: a and b are held until noon, and down for 2 hours of that. c is down until 6, and then 4 GPUs are left over.
    model: int_domain_days
    given:
      - input: ref('int_node_slices')
        rows:
          - {cluster: c, node: a, domain: d, slice_gpus: 8}
          - {cluster: c, node: b, domain: d, slice_gpus: 8}
          - {cluster: c, node: c, domain: d, slice_gpus: 8}
      - input: ref('int_exposure')
        format: csv
        rows: |
          cluster,node,kind,started_at,ended_at,gpus
          c,a,installed,2026-03-02 00:00:00,2026-03-03 00:00:00,4
          c,b,installed,2026-03-02 00:00:00,2026-03-03 00:00:00,4
          c,c,installed,2026-03-02 00:00:00,2026-03-03 00:00:00,4
          c,a,allocated,2026-03-02 00:00:00,2026-03-02 12:00:00,4
          c,b,allocated,2026-03-02 00:00:00,2026-03-02 12:00:00,4
          c,a,down,2026-03-02 10:00:00,2026-03-02 12:00:00,4
          c,b,down,2026-03-02 10:00:00,2026-03-02 12:00:00,4
          c,c,down,2026-03-02 00:00:00,2026-03-02 06:00:00,4
    expect:
      rows:
        - {out_of_service_gpu_hours: 16, stranded_gpu_hours: 72, sliced_gpu_hours: 248}
