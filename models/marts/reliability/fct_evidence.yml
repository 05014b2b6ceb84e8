models:
  - name: fct_evidence
    description: >
      One row per interruption and record that is evidence for it. Of an error that repeats on a node,
      only the first line is here; fct_gpu_errors has the rest.
    config:
      contract: {enforced: true}
    columns:
      - {name: interruption_id, data_type: string, description: "The interruption; see fct_interruptions."}
      - {name: kind, data_type: string, description: "One of fault_record, error_line, bmc_event, link_event, telemetry, operator_log, job_record, scheduler_log and training_event."}
      - {name: role, data_type: string, description: "One of cause, victim (a healthy node in the same NVLink domain), effect and recovery."}
      - {name: occurred_at, data_type: timestamp, description: "The time of the record."}
      - {name: node, data_type: string, description: "The node that it names, if any."}
      - {name: message, data_type: string, description: "What it says, in the source's own words where it has any."}
      - {name: lines, data_type: bigint, description: "How many lines of that error the node logged in the fault."}
      - {name: source_id, data_type: string, description: "{{ doc('source_id') }}"}
      - {name: path, data_type: string, description: "That file, where it was when ingested."}
      - {name: source_line, data_type: bigint, description: "{{ doc('source_line') }}"}
