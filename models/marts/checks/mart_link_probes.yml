models:
  - name: mart_link_probes
    description: >
      One row per probed link or channel and kind of probe, judged on its recent samples since its
      node's last repair.
    config:
      contract: {enforced: true}
    data_tests:
      - grain: {arguments: {key: [cluster, node, gpu, link, channel, kind, probe, size_bytes, unit]}}
    columns:
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: node, data_type: string, description: "{{ doc('node') }}"}
      - {name: gpu, data_type: string, description: "The GPU, as stated."}
      - {name: link, data_type: string, description: "The link, as stated."}
      - {name: channel, data_type: string, description: "Its channel or lane. Null for the whole link."}
      - {name: kind, data_type: string, description: "The kind of link, such as `nvlink` or `chiplet`."}
      - {name: probe, data_type: string, description: "The probe's name."}
      - {name: size_bytes, data_type: bigint, description: "The size of its message."}
      - {name: unit, data_type: string, description: "`us`, `cycles` or `GB/s`."}
      - {name: platform, data_type: string, description: "The node's platform."}
      - {name: metric, data_type: string, description: "`latency` or `bandwidth`."}
      - {name: verdict, data_type: string, description: "`slow` in the median, `slow tail`, `normal`, `too few peers`, `peers disagree`, or `not comparable` where the peers' median is 0."}
      - {name: samples, data_type: bigint, description: "Its samples."}
      - {name: peers, data_type: bigint, description: "Other links with the same platform, kind, probe, size and unit."}
      - {name: median_value, data_type: double, description: "The median of its samples."}
      - {name: baseline, data_type: double, description: "The median of the links' medians. Null with too few peers."}
      - {name: speed_ratio, data_type: double, description: "{{ doc('speed_ratio') }}"}
      - {name: p99, data_type: double, description: "The value that 99% of its samples beat. Null with too few."}
      - {name: baseline_p99, data_type: double, description: "The median of the links' P99s."}
      - {name: p99_ratio, data_type: double, description: "Speed at its P99 against that. Under 1 is slower."}
      - {name: tail_samples, data_type: bigint, description: "Its samples past the limit for a slow tail."}
      - {name: tail_verdict, data_type: string, description: "`slow`, `normal`, or why its P99 is not judged."}
      - {name: last_probed_at, data_type: timestamp, description: "Its newest sample."}

unit_tests:
  - name: links_are_compared_in_one_unit
    model: mart_link_probes
    overrides:
      vars: {peer_min_count: 2}
    given:
      - input: ref('stg_raw_link_probes')
        format: csv
        rows: |
          node,link,probed_at,value,unit
          n1,a,2026-03-01,50,GB/s
          n1,b,2026-03-01,400,Gb/s
          n1,c,2026-03-01,200,Gb/s
      - {input: ref('int_node_names'), rows: [{stated_cluster: "", stated_node: n1, cluster: c, node: n1}]}
      - {input: ref('fct_repairs'), rows: []}
      - {input: ref('dim_nodes'), rows: []}
    expect:
      rows:
        - {link: a, median_value: 50, speed_ratio: 1, verdict: normal}
        - {link: b, median_value: 50, speed_ratio: 1, verdict: normal}
        - {link: c, median_value: 25, speed_ratio: 0.5, verdict: slow}
