unit_tests:
  - name: a_fault_soon_after_another_is_in_its_episode
    model: int_node_failures
    given:
      - input: ref('int_node_outages')
        rows:
          - {outage_id: a, cluster: c, node: n1, first_fault_id: a, started_at: "2026-03-01", ended_at: "2026-03-02"}
          - {outage_id: b, cluster: c, node: n1, first_fault_id: b, started_at: "2026-03-09", ended_at: "2026-03-10"}
          - {outage_id: c, cluster: c, node: n1, first_fault_id: c, started_at: "2026-03-18", ended_at: "2026-03-19"}
      - input: ref('int_recorded_faults')
        rows:
          - {fault_id: a, started_at: "2026-03-01", failure_class: storage, description: NVMe failed}
          - {fault_id: b, started_at: "2026-03-09", failure_class: storage, description: disk full}
          - {fault_id: c, started_at: "2026-03-18", failure_class: unattributed}
      - input: ref('int_event_incidents')
        rows: [{event_id: a, incident_id: a}, {event_id: b, incident_id: b}, {event_id: c, incident_id: c}]
      - input: ref('int_incidents')
        rows: [{incident_id: a, is_shared: false}, {incident_id: b, is_shared: false}, {incident_id: c, is_shared: false}]
    expect:
      rows:
        # refail_days is 7. The node was back for 7 days before b, and for 8 before c.
        - {outage_id: a, episode_id: a, is_own_fault: true, is_hardware: true}
        - {outage_id: b, episode_id: a, is_own_fault: true, is_hardware: false}
        - {outage_id: c, episode_id: c, is_own_fault: true, is_hardware: null}
