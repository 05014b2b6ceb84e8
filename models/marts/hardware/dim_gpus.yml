models:
  - name: dim_gpus
    description: >
      One row per GPU and stay in one slot of one node. A stay ends when another GPU is seen at
      its PCI address (or index, where no source gave an address), or when the GPU is seen elsewhere in the cluster. Stays at one address never overlap.
    config:
      contract: {enforced: true}
    columns:
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: node, data_type: string, description: "{{ doc('node') }}"}
      - {name: pci_address, data_type: string, description: "Domain, bus and device, as `0009:0a:00`. Null where no source gave it."}
      - {name: gpu, data_type: string, description: "Its index on the node: the highest seen, as indexes shift down when a GPU vanishes."}
      - {name: gpu_uuid, data_type: string, description: "The GPU's identity."}
      - {name: serial, data_type: string, description: "Its board's serial. The two GPUs of a GB200 board share one."}
      - {name: model, data_type: string, description: "Its product name."}
      - {name: valid_from, data_type: timestamp, description: "When it was first seen there."}
      - {name: valid_to, data_type: timestamp, description: "When it was first seen to be gone. Null for not yet."}
      - {name: last_seen_at, data_type: timestamp, description: "When it was last seen there."}
      - {name: is_first_in_slot, data_type: boolean, description: "No GPU was seen there before, so it is the best guess for times before `valid_from`."}
