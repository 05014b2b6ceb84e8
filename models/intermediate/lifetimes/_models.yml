models:
  - name: int_gpu_faults
    description: The faults of GPUs, each with its slot. Faults that name no slot share one.

  - name: int_link_spells
    description: The periods in which each network link was up, starting when it was first seen up.

  - name: int_node_spells
    description: >
      The periods in which each node was in service and a fault on it would have been recorded.

  - name: int_part_spells
    description: >
      Each stay of a part with a serial in a node. Parts first named when they were removed are left
      out, since their surviving peers are unknown.

  - name: int_repairs
    description: >
      One row per repair of one part on one node. Published as fct_repairs, which describes the
      columns.
    data_tests:
      - grain: {arguments: {key: [repair_id]}}

  - name: int_snapshot_sightings
    description: >
      The moments at which a snapshot listed each node's GPUs. Logs are left out, since they name a
      GPU only when it fails.

  - name: int_swaps
    description: Each replacement of a whole node, of all its GPUs, or of the GPU in one slot.

  - name: int_unit_spells
    description: >
      The periods in which each node or GPU could have failed. A swap ends one unit and starts
      another at age zero.
