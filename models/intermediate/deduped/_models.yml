models:
  - name: int_deduped_bmc_events
    description: >
      One row per entry in a BMC's event log, however many exports and log services list it.
      Published as fct_bmc_events, which describes the columns.
    data_tests:
      - grain: {arguments: {key: [bmc_event_id]}}

  - name: int_deduped_faults
    description: >
      The listed faults and planned work, each once, in the latest state that any file has.

  - name: int_deduped_firmware
    description: >
      Each moment at which the version of a node's component is known, from firmware records and GPU
      sightings.

  - name: int_deduped_gpu_errors
    description: >
      The error lines of kernels and fabric managers, each once, however many files hold a copy.

  - name: int_deduped_interruptions
    description: The entries in the operator's log, each once.

  - name: int_deduped_inventory
    description: Each node's periods of service, from the newest inventory that has them.

  - name: int_deduped_jobs
    description: >
      Each attempt once, merged from all the exports that have it, with the most reliable record
      first.

  - name: int_deduped_lifetimes
    description: Each unit's lifetimes, each once, in the latest state that any file has.

  - name: int_deduped_node_facts
    description: >
      The last known value of each attribute of each node, from snapshots and topology files.

  - name: int_deduped_node_states
    description: Slurm's node events, log lines and snapshot entries, each once.

  - name: int_deduped_repairs
    description: The repairs, each once, in the latest state that any file has.

  - name: int_deduped_sightings
    description: Each distinct sighting of a GPU in a node.

  - name: int_deduped_training_events
    description: The training events, each once, however many files or ranks reported them.
