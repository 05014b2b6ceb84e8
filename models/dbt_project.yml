name: fleetgauge
config-version: 2
profile: fleetgauge

model-paths: [staging, intermediate, marts]
seed-paths: [seeds]
macro-paths: [macros]
test-paths: [tests]

flags:
  send_anonymous_usage_stats: false

# Variables have no defaults here: the runner passes each from the workspace's settings.

on-run-end:
  - "{{ store_macros() }}"

models:
  fleetgauge:
    +materialized: table
    intermediate:
      # The build engine reads this to run roll-ups a few days at a time; see docs/build.md.
      rollups:
        int_rolled_spellings: {+meta: {margin: never, series_model: int_telemetry_series}}
        int_rolled_series: {+meta: {margin: near_snapshots}}
        int_rolled_alarms: {+meta: {margin: always}}
        int_rolled_idleness: {+meta: {margin: never}}
        int_rolled_loads: {+meta: {margin: never}}
        int_rolled_minutes: {+meta: {margin: never}}
        int_rolled_throttling: {+meta: {margin: never}}
