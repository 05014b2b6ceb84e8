models:
  - name: fct_telemetry_daily
    description: >
      One row per series and day. A series with no row was not collected. A row with no link is the
      total of any rows with one, and module_power_w repeats under each GPU of a board, so add up
      neither.
    config:
      contract: {enforced: true}
    columns:
      - {name: day, data_type: date, description: "{{ doc('day') }}"}
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: node, data_type: string, description: "{{ doc('node') }}"}
      - {name: gpu, data_type: string, description: "The GPU's index; its UUID or PCI address where no index is known. Null for a metric of the node."}
      - {name: gpu_uuid, data_type: string, description: "The GPU's UUID, where any source gives it."}
      - {name: link, data_type: string, description: "An NVLink's number, a switch's link (nvswitch0/3) or an InfiniBand port (mlx5_0/1)."}
      - {name: metric, data_type: string, description: "The product's name for it, or the source's where it has none."}
      - {name: labels, data_type: string, description: "The labels that tell apart the series of a metric outside the vocabulary."}
      - {name: source_metric, data_type: string, description: "The source's name for it; the first in sorted order where there are several."}
      - {name: family, data_type: string, description: "Such as ecc, remap, nvlink, throttle, power, thermal, pcie or infiniband."}
      - {name: kind, data_type: string, description: "One of gauge, counter, flag, bit_mask, last_code and unknown."}
      - {name: unit, data_type: string, description: "The unit of the values. Null for a metric outside the vocabulary."}
      - {name: samples, data_type: bigint, description: "Moments with a reading."}
      - {name: blank_samples, data_type: bigint, description: "Moments with a blank marker, NaN or a value out of range."}
      - {name: increase, data_type: double, description: "What a counter gained since its last earlier reading. Null where it has none, or is stuck."}
      - {name: resets, data_type: bigint, description: "How often a counter dropped."}
      - {name: is_saturated, data_type: boolean, description: "Whether a counter ended the day at the highest value that it can hold."}
      - {name: min_value, data_type: double, description: "The lowest reading."}
      - {name: max_value, data_type: double, description: "The highest reading."}
      - {name: mean_value, data_type: double, description: "The mean of the readings. Null for counters, masks and codes."}
      - {name: last_value, data_type: double, description: "The day's last reading."}
      - {name: bits_seen, data_type: bigint, description: "The bits of a mask that were set in any reading."}
      - {name: first_at, data_type: timestamp, description: "The day's first sample."}
      - {name: last_at, data_type: timestamp, description: "The day's last sample."}
      - {name: longest_gap_s, data_type: double, description: "The longest wait for any of the day's readings, which may have begun on an earlier day."}
