models:
  - name: fct_job_kills
    description: >
      One row per job and failed node that slurmctld.log blames for stopping or shrinking it.
    config:
      contract: {enforced: true}
    columns:
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: job_id, data_type: string, description: "{{ doc('job_id') }}"}
      - {name: raw_job_id, data_type: string, description: "The job's own number, which for an array task is not its job_id."}
      - {name: node, data_type: string, description: "The node that failed."}
      - {name: occurred_at, data_type: timestamp, description: "When the controller acted."}
      - {name: action, data_type: string, description: "One of killed, requeued and shrunk."}
      - {name: source_id, data_type: string, description: "{{ doc('source_id') }}"}
      - {name: source_line, data_type: bigint, description: "{{ doc('source_line') }}"}
