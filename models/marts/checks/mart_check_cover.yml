models:
  - name: mart_check_cover
    description: >
      One row per node in service and requirement, which is a level that its cluster tests at or a
      test that the settings name.
    config:
      contract: {enforced: true}
    data_tests:
      - grain: {arguments: {key: [cluster, node, requirement, is_level]}}
    columns:
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: node, data_type: string, description: "{{ doc('node') }}"}
      - {name: platform, data_type: string, description: "Its platform."}
      - {name: rack, data_type: string, description: "Its rack, else its domain."}
      - {name: gpus, data_type: bigint, description: "Its GPUs."}
      - {name: requirement, data_type: string, description: "`node`, `rack`, `multi_rack`, or a test of required_check_days."}
      - {name: is_level, data_type: boolean, description: "Whether the requirement is a level."}
      - {name: state, data_type: string, description: "`out` of service; `failed`, `repaired` or `new` with no pass since; `overdue`; `current`; or `unknown` where it has no pass but the records are shorter than due_days."}
      - {name: due_days, data_type: double, description: "How long a pass lasts."}
      - {name: last_passed_at, data_type: timestamp, description: "Its last pass."}
      - {name: days_overdue, data_type: double, description: "Days since that ran out. With no pass on record, a lower bound."}
      - {name: failed_at, data_type: timestamp, description: "Its last failure of a test that it has not passed since."}
      - {name: repaired_at, data_type: timestamp, description: "Its last repair, or fault of its own that it came back from."}
      - {name: in_service_from, data_type: timestamp, description: "When it entered service."}
      - {name: recent_faults, data_type: bigint, description: "Its own faults in the last peer_window_days."}
      - {name: as_of, data_type: timestamp, description: "The end of the cluster's records."}

unit_tests:
  - name: each_node_gets_the_state_of_its_last_check
    model: mart_check_cover
    given:
      - input: ref('fct_check_outcomes')
        format: csv
        rows: |
          cluster,node,test,level,passed,started_at
          c,fresh,burn_in,node,true,2026-03-20
          c,stale,burn_in,node,true,2026-02-20
          c,broken,burn_in,node,false,2026-03-20
          c,broken,other,node,true,2026-03-21
          c,mended,burn_in,node,true,2026-03-20
      - {input: ref('dim_clusters'), rows: [{cluster: c, observed_to: "2026-04-01"}]}
      - {input: ref('fct_repair_cycles'), rows: [{cluster: c, node: mended, repaired_at: "2026-03-25"}]}
      - {input: ref('dim_nodes'), rows: []}
      - {input: ref('fct_node_outages'), rows: []}
    expect:
      rows:
        - {node: fresh, state: current, days_overdue: null}
        # 40 days have passed, and a check is due every 30.
        - {node: stale, state: overdue, days_overdue: 10}
        - {node: broken, state: failed, days_overdue: null}
        - {node: mended, state: repaired, days_overdue: null}
