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
