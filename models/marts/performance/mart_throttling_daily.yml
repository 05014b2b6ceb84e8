models:
  - name: mart_throttling_daily
    description: >
      One row per GPU, day and cause of throttling that was looked for. A GPU with no row was not
      watched. Causes can overlap in time, so don't add them up.
    config:
      contract: {enforced: true}
    columns:
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: platform, data_type: string, description: "The node's platform, where it is known."}
      - {name: node, data_type: string, description: "{{ doc('node') }}"}
      - {name: gpu, data_type: string, description: "The GPU, as in fct_telemetry_daily."}
      - {name: day, data_type: date, description: "{{ doc('day') }}"}
      - {name: cause, data_type: string, description: "One of power_cap, power_brake, thermal and hw_slowdown, which is a hardware slowdown that names neither a brake nor heat."}
      - {name: basis, data_type: string, description: "Where the time comes from: counter, samples (of the reason bits), or snapshot, which gives no time."}
      - {name: throttled_s, data_type: double, description: "Time throttled. A counter's runs from its last earlier reading, which may be days back."}
      - {name: observed_s, data_type: double, description: "The time that throttled_s is out of."}
      - {name: is_abnormal, data_type: boolean, description: "Whether it was more than a blip and, for a power cap, under a lowered limit. Null where that can't be told."}
      - {name: abnormal_s, data_type: double, description: "The abnormal part of throttled_s. For a power cap, it is at most the time for which the limit was lowered."}
      - {name: is_active, data_type: boolean, description: "Whether it was throttled at read_at. Null for a counter's first reading."}
      - {name: first_seen_at, data_type: timestamp, description: "The day's first throttled sample; with none, where the counter's increase begins."}
      - {name: last_seen_at, data_type: timestamp, description: "The day's last throttled sample; with none, where the counter's increase ends."}
      - {name: read_at, data_type: timestamp, description: "The day's last reading."}
      - {name: samples, data_type: bigint, description: "Moments at which a bit, or a counter's rise within the day, told the state."}
      - {name: throttled_samples, data_type: bigint, description: "Those at which it was throttled."}
      - {name: busy_share, data_type: double, description: "The share of those at which nothing shows the GPU to be idle."}
      - {name: clock_mhz, data_type: double, description: "The mean SM clock while throttled."}
      - {name: usual_clock_mhz, data_type: double, description: "The upper quartile of its peers' daily clocks, while busy and neither braked nor hot."}
      - {name: estimated_lost_s, data_type: double, description: "For abnormal throttling, busy time throttled times the share of the usual clock that it lost. An estimate, for this GPU alone."}
      - {name: limit_w, data_type: double, description: "The day's lowest enforced power limit."}
      - {name: usual_limit_w, data_type: double, description: "The upper quartile of its peers' daily limits. Peers share its cluster and its platform or GPU model; with neither known, its node."}
      - {name: lifetime_s, data_type: double, description: "The counter's last value, which is time throttled since the driver was loaded."}
      - {name: has_impossible_counter, data_type: boolean, description: "Whether a counter gained more time than had passed, and was left out."}
