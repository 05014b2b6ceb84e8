models:
  - name: mart_power_swings_daily
    description: >
      One row per rack or cluster and day on which its GPUs' power was sampled. It is the GPUs' draw
      alone, without CPUs, switches and fans.
    config:
      contract: {enforced: true}
    data_tests:
      - grain: {arguments: {key: [day, cluster, level, name]}}
    columns:
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: platform, data_type: string, description: "The platform, where all its sampled nodes have the same."}
      - {name: level, data_type: string, description: "One of rack and cluster."}
      - {name: name, data_type: string, description: "The cluster, or the rack. A node with no rack counts under its NVLink domain."}
      - {name: day, data_type: date, description: "{{ doc('day') }}"}
      - {name: tick_s, data_type: bigint, description: "The interval of the common clock. Nothing faster can be seen."}
      - {name: observed_s, data_type: bigint, description: "The time in which a change could be seen."}
      - {name: gpus, data_type: bigint, description: "The most GPUs that were sampled at once."}
      - {name: mean_w, data_type: double, description: "The mean draw of the sampled GPUs together."}
      - {name: peak_w, data_type: double, description: "Their highest draw."}
      - {name: swing_w, data_type: double, description: "The largest rise or fall within swing_window_minutes, or in one tick."}
      - {name: swing_at, data_type: timestamp, description: "When that swing first reached its size."}
      - {name: ramp_up_w_per_s, data_type: double, description: "The steepest rise in one tick. The true ramp is at least this steep."}
      - {name: ramp_down_w_per_s, data_type: double, description: "The steepest fall in one tick, as a positive number."}

unit_tests:
  - name: a_racks_swing_is_that_of_its_nodes_together
    model: mart_power_swings_daily
    given:
      - input: ref('int_rolled_loads')
        format: csv
        rows: |
          cluster,node,day,tick_s,second_of_day,gpus,power_w,change_w
          c,a,2026-03-01,10,100,8,1000,
          c,a,2026-03-01,10,110,8,5000,4000
          c,a,2026-03-01,10,120,8,3000,-2000
          c,b,2026-03-01,10,100,8,2000,
          c,b,2026-03-01,10,110,8,1000,-1000
          c,b,2026-03-01,10,120,8,2000,1000
      - input: ref('int_nodes')
        rows: [{cluster: c, node: a, rack: r1}, {cluster: c, node: b, rack: r1}]
    expect:
      rows:
        # Together they draw 3, 6 and 5 kW.
        - {level: rack, name: r1, peak_w: 6000, swing_w: 3000, ramp_up_w_per_s: 300, ramp_down_w_per_s: 100}
        - {level: cluster, name: c, peak_w: 6000, swing_w: 3000, ramp_up_w_per_s: 300, ramp_down_w_per_s: 100}
