models:
  - name: fct_attempt_nodes
    description: >
      One row per attempt and node.
    config:
      contract: {enforced: true}
    # Its grain follows from those of fct_job_attempts and int_host_lists, which cost far less to test.
    columns:
      - {name: attempt_id, data_type: string, description: "{{ doc('attempt_id') }}"}
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: job_id, data_type: string, description: "{{ doc('job_id') }}"}
      - {name: attempt, data_type: bigint, description: "{{ doc('attempt') }}"}
      - {name: node, data_type: string, description: "{{ doc('node') }}"}
      - {name: gpus, data_type: double, description: "An equal share of the attempt's GPUs. Null where they are unknown."}
      - {name: held_from, data_type: timestamp, description: "The attempt's start."}
      - {name: held_to, data_type: timestamp, description: "Its end or, while it runs, the last time that it is known to have run."}
