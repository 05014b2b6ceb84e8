models:
  - name: fct_memory_findings
    description: >
      One row per part, signature and run of days on which it shows. A run ends after more than
      memory_horizon_days without it.
    config:
      contract: {enforced: true}
    data_tests:
      - grain: {arguments: {key: [cluster, part, signature, raised_at]}}
    columns:
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: node, data_type: string, description: "Where the part was last seen."}
      - {name: memory, data_type: string, description: "One of gpu and host."}
      - {name: part, data_type: string, description: "As in fct_memory_signals."}
      - {name: slot, data_type: string, description: "The GPU's index there, else its PCI address."}
      - {name: serial, data_type: string, description: "The serial of the GPU's board."}
      - {name: signature, data_type: string, description: "What shows, such as remap_failed or correctable_rising."}
      - {name: kind, data_type: string, description: "One of return (a vendor's criterion), reset and warning."}
      - {name: raised_at, data_type: timestamp, description: "The end of its first day. Nothing later bears on whether it is raised."}
      - {name: due_at, data_type: timestamp, description: "The end of the time in which a warning foretells a fault."}
      - {name: last_at, data_type: timestamp, description: "When it last showed."}
      - {name: days, data_type: bigint, description: "On how many days it showed."}
      - {name: last_amount, data_type: double, description: "The count or level on its last day."}
      - {name: is_current, data_type: boolean, description: "The part is still in, no later reading clears it, and it is recent or a return criterion."}
      - {name: outcome, data_type: string, description: "What came of a warning by due_at: failed, swapped, survived, open, or unwatched where no fault records cover that time."}
      - {name: is_settled, data_type: boolean, description: "Whether fault records cover all the time until due_at. Score only these, as faults come in sooner than survivals."}
      - {name: failed_at, data_type: timestamp, description: "When the foretold fault began; the last, on a day with several."}
      - {name: fault_id, data_type: string, description: "That fault; see fct_faults."}
