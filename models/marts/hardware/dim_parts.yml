models:
  - name: dim_parts
    description: >
      One row per replaceable part, by its serial. Join `dim_gpus` on cluster and serial for where
      it has been.
    config:
      contract: {enforced: true}
    data_tests:
      - grain: {arguments: {key: [cluster, serial]}}
    columns:
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: serial, data_type: string, description: "Its serial, as text."}
      - {name: part, data_type: string, description: "Its kind. `gpu` is a GPU's board or module."}
      - {name: model, data_type: string, description: "Its product name."}
      - {name: part_number, data_type: string, description: "The board's part number."}
      - {name: gpus, data_type: bigint, description: "GPUs seen on it: two on a GB200 board. Null where no source gave a UUID."}
      - {name: node, data_type: string, description: "The node in which it was last seen."}
      - {name: first_seen_at, data_type: timestamp, description: "When its serial was first seen."}
      - {name: last_seen_at, data_type: timestamp, description: "When it was last seen."}
      - {name: removed_at, data_type: timestamp, description: "When another part was first seen in its place. Null while it is installed anywhere in the cluster."}

unit_tests:
  - name: a_part_is_where_it_was_last_seen
    model: dim_parts
    given:
      - input: ref('int_deduped_sightings')
        rows:
          - {cluster: c, serial: s, node: a, observed_at: "2026-03-01", part_number: p1}
          - {cluster: c, serial: s, node: b, observed_at: "2026-03-05"}
      - input: ref('dim_gpus')
        rows:
          - {cluster: c, serial: s, gpu_uuid: u, node: a, last_seen_at: "2026-03-01", valid_to: "2026-03-05"}
          - {cluster: c, serial: s, gpu_uuid: u, node: b, last_seen_at: "2026-03-07", valid_to: "2026-03-09"}
    expect:
      rows:
        - {node: b, part_number: p1, gpus: 1, first_seen_at: "2026-03-01", last_seen_at: "2026-03-07", removed_at: "2026-03-09"}
