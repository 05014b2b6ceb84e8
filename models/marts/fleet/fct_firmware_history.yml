models:
  - name: fct_firmware_history
    description: >
      One row per node, component and unbroken interval on one version, from the `firmware` table,
      snapshots and sightings together. A roll-back is a new interval.
    config:
      contract: {enforced: true}
    data_tests:
      - grain: {arguments: {key: [cluster, node, component, valid_from]}}
    columns:
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: node, data_type: string, description: "{{ doc('node') }}"}
      - {name: component, data_type: string, description: "In lower case: `driver`, `vbios`, or whatever the table names."}
      - {name: version, data_type: string, description: "As text. Where the node's GPUs differ, their versions joined by ` + `."}
      - {name: valid_from, data_type: timestamp, description: "When it was installed, or first seen running if that is earlier."}
      - {name: valid_to, data_type: timestamp, description: "When the next interval begins. Null for the current one."}
      - {name: previous_version, data_type: string, description: "The version of the interval before."}
      - {name: basis, data_type: string, description: "`installed` where `valid_from` is a listed install. With `observed`, the change came at some time since the previous interval's `last_seen_at`. A table that lists a node's version three times or more is taken for snapshots."}
      - {name: started_at, data_type: timestamp, description: "When the upgrade began, where the table says."}
      - {name: installed_at, data_type: timestamp, description: "The first listed install in the interval."}
      - {name: last_seen_at, data_type: timestamp, description: "The last install or sighting in the interval."}

unit_tests:
  - name: a_roll_back_is_a_new_interval_and_a_partial_look_is_none
    model: fct_firmware_history
    given:
      - input: ref('int_deduped_firmware')
        format: csv
        rows: |
          cluster,node,component,version,known_at,is_observed,is_partial
          c,n,vbios,1.1,2026-03-01,false,false
          c,n,vbios,1.1 + 1.10,2026-03-02,true,false
          c,n,vbios,1.10,2026-03-03,true,true
          c,n,vbios,1.1,2026-03-04,true,false
    expect:
      rows:
        - {version: "1.1", valid_from: "2026-03-01", valid_to: "2026-03-02", basis: installed}
        - {version: "1.1 + 1.10", valid_from: "2026-03-02", valid_to: "2026-03-04", basis: observed}
        - {version: "1.1", valid_from: "2026-03-04", valid_to: null, basis: observed}
