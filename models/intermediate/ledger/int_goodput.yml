unit_tests:
  - name: bounds_are_weighted_by_gpu_hours
    model: int_goodput
    given:
      - input: ref('int_attempt_goodput')
        rows:
          - {run_id: r, day: "2026-03-01", bucket: productive, gpu_hours: 24, hours: 1, low_share: 1}
          - {run_id: r, day: "2026-03-01", bucket: productive, gpu_hours: 8, hours: 1, low_share: 0.5}
    expect:
      rows:
        # (24 × 1 + 8 × 0.5) / 32
        - {gpu_hours: 32, hours: 2, low_share: 0.875}
