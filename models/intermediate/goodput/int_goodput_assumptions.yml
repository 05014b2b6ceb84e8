unit_tests:
  - name: ten_measured_attempts_calibrate_a_cluster_and_nine_do_not
    model: int_goodput_assumptions
    given:
      - input: ref('int_measured_losses')
        format: sql
        rows: |
          select 'c' as cluster, 'run' || n as run_id, 'startup_s' as assumption, 20.0 * n as value, 1 as weight
          from range(1, 11) as numbers (n)
          union all
          select 'c', 'run' || n, 'hang_s', 600, 1 from range(1, 10) as numbers (n)
      - input: ref('int_ledger_attempts')
        rows: [{cluster: c, run_id: unlogged, method: estimated}]
    expect:
      rows:
        - {assumption: startup_s, basis: cluster, attempts: 10, likely: 110}
        - {assumption: unsaved_s, basis: settings, attempts: 0, likely: 1800}
        - {assumption: unsaved_at_limit_s, basis: settings, attempts: 0, likely: 0}
        - {assumption: hang_s, basis: settings, attempts: 0, likely: 0}
        - {assumption: exit_s, basis: settings, attempts: 0, likely: 0}
        - {assumption: checkpoint_share, basis: settings, attempts: 0, likely: 0}
        - {assumption: slowdown_share, basis: settings, attempts: 0, likely: 0}
        - {assumption: other_share, basis: settings, attempts: 0, likely: 0}
