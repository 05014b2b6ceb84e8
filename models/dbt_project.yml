name: fleetgauge
config-version: 2
profile: fleetgauge

model-paths: [staging, intermediate, marts]
seed-paths: [seeds]
macro-paths: [macros]
test-paths: [tests]

flags:
  send_anonymous_usage_stats: false

on-run-end:
  - "{{ store_macros() }}"

models:
  fleetgauge:
    +materialized: table
    # dbt leaves the layer out of these paths. This is staging/raw; docs/dbt.md has the exceptions.
    raw:
      +materialized: view
    # The build engine reads this to run roll-ups a few days at a time; see docs/build.md.
    rollups:
      int_rolled_spellings: {+meta: {margin: never, series_model: int_telemetry_series}}
      int_rolled_series: {+meta: {margin: near_snapshots}}
      int_rolled_alarms: {+meta: {margin: always}}
      int_rolled_idleness: {+meta: {margin: never}}
      int_rolled_loads: {+meta: {margin: never}}
      int_rolled_minutes: {+meta: {margin: never}}
      int_rolled_throttling: {+meta: {margin: never}}

# The defaults of the settings in fleetgauge.toml, whose comments say what each one means. Python
# reads them from here, and a build passes the workspace's values in their place.
vars:
  # [metrics]
  fault_before_end_minutes: 10
  fault_after_end_minutes: 5
  watchdog_timeout_minutes: 10
  hang_minutes: 5
  longest_hang_minutes: 120
  slurmd_timeout_minutes: 5
  link_down_seconds: 60
  fault_episode_minutes: 10
  related_error_seconds: 60
  log_skew_seconds: 2
  log_gap_hours: 72
  training_skew_seconds: 60
  min_log_coverage: 0.9
  run_gap_hours: 24
  checkpoint_interval_minutes: 60
  startup_minutes: 5
  slow_step_ratio: 1.2
  lasting_slowdown_ratio: 1.05
  baseline_step_seconds: {}
  assumed_precision: null
  tail_min_rows: 50
  straggler_false_alarm_rate: 0.05
  price_per_gpu_hour: null
  standby: []
  workloads: []
  refail_days: 7
  repair_match_days: 30
  memory_window_days: 7
  memory_error_days: 3
  memory_rising_errors: 50
  memory_rising_ratio: 2
  memory_repeat_days: 30
  memory_horizon_days: 14
  memory_min_precision: 0.25
  memory_swap_hours: 4
  max_retired_pages: 63
  link_window_days: 14
  link_persistent_days: 3
  link_min_peers: 15
  link_min_recoveries: 3
  link_min_errors: 1000
  link_max_ber: 1.0e-12
  peer_min_count: 5
  peer_slow_share: 0.1
  peer_sigmas: 4
  peer_window_days: 30
  tail_slow_share: 0.25
  tail_min_samples: 30
  check_sweep_hours: 12
  node_check_days: 30
  rack_check_days: 90
  multi_rack_check_days: 180
  required_check_days: {}
  escape_hours: 72
  throttle_min_seconds: 60
  lowered_limit_ratio: 0.95
  idle_utilization: 0.05
  idle_minutes: 15
  power_tick_seconds: 10
  swing_window_minutes: 5
  runaway_days: 30
  telemetry_gap_minutes: 15
  shared_fault_nodes: 4
  flap_hours: 12
  min_watched_share: 0.2
  min_gpu_hours: 100
  silent_days: 14

  # [targets], each with target_ before its name
  target_per_8k_per_day: 2.0
  target_availability: null
  target_occupancy: 0.95
  target_goodput_pretraining: 0.85
  target_goodput_rl: 0.9

  # [review]: the variance of the InfiniteHBD trace's daily counts over their mean
  burst_factor: 3.4
