models:
  - name: mart_link_health
    description: >
      One row per NVLink with a reading or an Xid in the last `link_window_days` of its cluster's
      records. A link with no row was not collected.
    config:
      contract: {enforced: true}
    data_tests:
      - grain: {arguments: {key: [cluster, node, gpu, link]}}
    columns:
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: node, data_type: string, description: "{{ doc('node') }}"}
      - {name: gpu, data_type: string, description: "The GPU's index, else its UUID or PCI address. Null for a switch's port."}
      - {name: gpu_uuid, data_type: string, description: "The GPU's UUID, where any source gives it."}
      - {name: link, data_type: string, description: "The link's number. Null for all of a GPU's links, counted as one."}
      - {name: domain, data_type: string, description: "The node's NVLink domain."}
      - {name: state, data_type: string, description: "One of degraded, suspect, transient, healthy and unknown."}
      - {name: unknown_because, data_type: string, description: "For an unknown link: too few days, too few peers, noisy peers, or no recent reading."}
      - {name: part, data_type: string, description: "For a degraded link, a hint: link, gpu, tray, cable cartridge, switch tray or switch port."}
      - {name: place, data_type: string, description: "Where that part is. Links with the same part and place degrade together."}
      - {name: as_of, data_type: date, description: "The window's last day."}
      - {name: has_counters, data_type: boolean, description: "False for a link that is known only from Xids."}
      - {name: days_judged, data_type: bigint, description: "Days with a reading, and a limit to hold it against."}
      - {name: bad_days, data_type: bigint, description: "Days over a limit, or with an Xid."}
      - {name: first_bad_day, data_type: date, description: "The first of those in the window."}
      - {name: last_bad_day, data_type: date, description: "The last of those."}
      - {name: recoveries, data_type: double, description: "Recoveries in the window, by each day's highest counter. Null where not collected."}
      - {name: recoveries_total, data_type: double, description: "The highest count of recoveries since a reset that a day ended with."}
      - {name: errors, data_type: double, description: "Errors in the window, by each day's highest counter. Null where not collected."}
      - {name: worst_ber, data_type: double, description: "The highest effective or symbol bit error rate. Null where not collected."}
      - {name: xids, data_type: bigint, description: "Xids that name it. Null where none was seen, whether or not there is a log."}
      - {name: times_limit, data_type: double, description: "Its worst reading, over that day's limit."}
      - {name: peers, data_type: bigint, description: "The most links that it was compared with on a day."}

unit_tests:
  - name: one_link_number_failing_across_a_domain_points_to_a_switch_tray
    model: mart_link_health
    given:
      - input: ref('int_link_states')
        format: sql
        rows: |
          select
            *, 'c' as cluster, 'degraded' as state, true as has_counters, null as gpu_uuid, null as shortfall,
            null as as_of, null as days_judged, null as bad_days, null as first_bad_day, null as last_bad_day,
            null as recoveries, null as recoveries_total, null as errors, null as worst_ber, null as xids,
            null as times_limit, null as peers
          from (values ('a', '0', '5'), ('b', '1', '5'), ('c', '2', '5'), ('a', '3', '9')) as links (node, gpu, link)
      - input: ref('dim_nodes')
        rows: [{cluster: c, node: a, domain: d1}, {cluster: c, node: b, domain: d1}, {cluster: c, node: c, domain: d1}]
    expect:
      rows:
        - {node: a, part: switch tray, place: d1}
        - {node: b, part: switch tray, place: d1}
        - {node: c, part: switch tray, place: d1}
        - {node: a, part: link, place: a GPU 3 link 9}
