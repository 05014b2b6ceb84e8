models:
  - name: fct_fault_costs
    description: >
      One row per fault of a node's own, with what it cost. The flaps of one fault add up.
    config:
      contract: {enforced: true}
    data_tests:
      - grain: {arguments: {key: [fault_id]}}
    columns:
      - {name: fault_id, data_type: string, description: "The fault; see fct_faults."}
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: node, data_type: string, description: "{{ doc('node') }}"}
      - {name: failed_at, data_type: timestamp, description: "When it began."}
      - {name: is_hardware, data_type: boolean, description: "As in fct_node_failures."}
      - {name: hours_down, data_type: double, description: "How long the node was out. Null while it still is, or where its return is unknown."}
      - {name: job_gpu_hours_lost, data_type: double, description: "What the goodput ledger charges to the jobs that it stopped: 0 if it stopped none, and null where no job records cover it."}

unit_tests:
  - name: a_fault_costs_its_outages_and_the_jobs_that_it_stopped
    model: fct_fault_costs
    overrides:
      vars: {checkpoint_interval_minutes: 50, startup_minutes: 5}
    given:
      - input: ref('fct_node_failures')
        rows:
          - {fault_id: a, incident_id: x, cluster: c, is_shared: false, is_own_fault: true, failed_at: "2026-03-02 00:00:00", ended_at: "2026-03-02 02:00:00"}
          - {fault_id: b, incident_id: x, cluster: c, is_shared: false, is_own_fault: false, failed_at: "2026-03-02 03:00:00", ended_at: "2026-03-02 06:00:00"}
      - input: ref('fct_interruptions')
        rows:
          - {incident_id: x, attempt_id: measured, is_counted: true, gpu_hours_lost: 100}
          - {incident_id: x, attempt_id: assumed, is_counted: true, gpus: 64}
          - {incident_id: x, attempt_id: excluded, is_counted: false, gpu_hours_lost: 1000}
      - input: ref('dim_clusters')
        rows: [{cluster: c, basis: allocated, observed_from: "2026-03-01", observed_to: "2026-04-01"}]
      - input: ref('fct_repair_cycles')
        rows: [{fault_id: a, is_open: false, total_hours: 2}]
    expect:
      rows:
        # Down for 2 + 3 hours. With no measured cost, 64 GPUs lose 25 + 5 minutes each.
        - {fault_id: a, hours_down: 5, job_gpu_hours_lost: 132}
