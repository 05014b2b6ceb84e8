models:
  - name: fct_memory_signals
    description: >
      One row per GPU or host's memory, node, signal, source and day with something to show. Telemetry
      also has a row for its newest reading, even of 0. A signal with no row was not collected.
      Sources report the same errors, so don't add them up.
    config:
      contract: {enforced: true}
    columns:
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: node, data_type: string, description: "{{ doc('node') }}"}
      - {name: memory, data_type: string, description: "One of gpu (HBM and SRAM) and host (DIMMs or LPDDR)."}
      - {name: part, data_type: string, description: "The GPU's UUID, else its place, as `n1/3`, `n1/gpu` or `n1/host`. The second part in one place ends in `#2`."}
      - {name: signal, data_type: string, description: "A count: correctable, uncorrectable, remapped or remap_failure_logged. Or a level: remap_failed, sram_threshold, retired_pages, remap_pending, no_spare_rows or unrepairable."}
      - {name: source, data_type: string, description: "One of telemetry, log, bmc and fault."}
      - {name: day, data_type: date, description: "{{ doc('day') }}"}
      - {name: named_by, data_type: string, description: "What is known of the part: its uuid, address, index, or only its node."}
      - {name: slot, data_type: string, description: "The GPU's index, else its PCI address."}
      - {name: serial, data_type: string, description: "The serial of the GPU's board."}
      - {name: amount, data_type: double, description: "What a counter gained, a level's last reading, or the number of lines, entries or faults."}
      - {name: days_covered, data_type: bigint, description: "The days over which a counter gained it: more than 1 after a gap."}
      - {name: last_at, data_type: timestamp, description: "The day's last reading or event."}
      - {name: fault_id, data_type: string, description: "The day's first fault, where the source is fault; see fct_faults."}
