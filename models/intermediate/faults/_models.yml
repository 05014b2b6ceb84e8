models:
  - name: int_cause_classes
    description: The failure class of each distinct wording of a cause.

  - name: int_classed_faults
    description: The faults and planned work that a source lists, each with its failure class.

  - name: int_episode_faults
    description: >
      The fault of each error episode. It is a listed fault at about the same time, or else a new
      one.

  - name: int_episode_origins
    description: >
      The episode that set off each error episode, which is itself or another in its NVLink domain.
      Episodes set off by injected errors are left out.

  - name: int_error_episodes
    description: >
      Errors on one node that came close together, grouped into episodes that amount to a fault.

  - name: int_failure_classes
    description: >
      One row per failure class. Published as dim_failure_classes, which describes the columns.
    data_tests:
      - grain: {arguments: {key: [failure_class]}}

  - name: int_fault_nodes
    description: The nodes that each fault, or piece of planned work, takes down.

  - name: int_fault_signals
    description: >
      Every sign of a fault on a node, such as an error line, a BMC alarm, a lost link or a change
      in telemetry.

  - name: int_faults
    description: All faults and planned work, whether a source lists them or only logs show them.

  - name: int_gpu_errors
    description: >
      Each GPU or NVSwitch error, taken from the best log that has it, with the meaning of its code.

  - name: int_listed_faults
    description: >
      The faults and planned work that a source lists, each with the component that it is on.

  - name: int_node_outages
    description: >
      One row per outage: a node's faults and planned work that overlap or touch, merged. Published
      as fct_node_outages, which describes the columns.
    data_tests:
      - grain: {arguments: {key: [outage_id]}}

  - name: int_placed_gpu_errors
    description: >
      One row per Xid line, SXid headline, or GPU lost with no Xid. Published as fct_gpu_errors,
      which describes the columns.
    data_tests:
      - grain: {arguments: {key: [error_id]}}

  - name: int_recorded_faults
    description: >
      The faults that a source lists or a log shows, without planned work. Unlike fct_faults it has
      no slowdowns, so count failures from this.

  - name: int_slurm_faults
    description: >
      The faults and planned work in Slurm's node records. Spans of one node that touch are merged
      into one.

  - name: int_slurm_spans
    description: >
      Each Slurm record that a node was out, from when its last job left until it was first seen
      back. Several may describe one outage.
