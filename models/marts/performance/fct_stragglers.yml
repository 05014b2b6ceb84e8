models:
  - name: fct_stragglers
    description: >
      One row per straggler and node that could be it. A straggler is a spell in which nearly all
      the jobs on a node were slow. Its attempts, ratio and GPU-hours repeat on each of its rows.
    config:
      contract: {enforced: true}
    data_tests:
      - grain: {arguments: {key: [straggler_id, node]}}
    columns:
      - {name: straggler_id, data_type: string, description: "An id for the spell, and its fault_id in fct_faults. More history can change it."}
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: platform, data_type: string, description: "The node's platform, where it is known."}
      - {name: node, data_type: string, description: "{{ doc('node') }}"}
      - {name: suspects, data_type: bigint, description: "How many nodes it could be. With 1, it is this one."}
      - {name: suspects_by_speed, data_type: bigint, description: "How many it could be from job speeds alone."}
      - {name: started_at, data_type: timestamp, description: "The start of its first slow attempt."}
      - {name: last_slow_at, data_type: timestamp, description: "The end of its last."}
      - {name: ended_at, data_type: timestamp, description: "When this node was next repaired or began a good attempt. Null if it has not."}
      - {name: layer, data_type: string, description: "gpu with throttling or a GPU's failed test, collective with a failed one within its node or NVLink domain, network with one beyond, and otherwise host."}
      - {name: slow_attempts, data_type: bigint, description: "Attempts that are put down to it."}
      - {name: good_attempts, data_type: bigint, description: "Attempts on this node that kept pace meanwhile."}
      - {name: step_ratio, data_type: double, description: "The median, over the slow attempts, of step time over unhindered step time."}
      - {name: adjusted_p, data_type: double, description: "About how often, at most, a cluster with no straggler would show as strong a spell."}
      - {name: slowdown_gpu_hours, data_type: double, description: "The slow attempts' GPU-hours in the ledger's slowdown."}
      - {name: excess_gpu_hours, data_type: double, description: "Their GPU-hours over the unhindered pace. It is far more than the ledger's figure where the baseline is itself slow."}
      - {name: failed_tests, data_type: bigint, description: "Runs of a test that this node failed or was slow in, from started_at to ended_at."}
      - {name: passed_tests, data_type: bigint, description: "Those that it passed."}
      - {name: failed_test, data_type: string, description: "One of the tests that it failed."}
      - {name: throttle_cause, data_type: string, description: "Why a GPU of it was throttled on most of the days watched, as in mart_throttling_daily."}
      - {name: clock_ratio, data_type: double, description: "That GPU's lowest daily clock while throttled, over its peers' usual clock."}

unit_tests:
  - name: a_failed_test_picks_one_of_two_suspects_and_a_repair_ends_it
    model: fct_stragglers
    given:
      - input: ref('int_straggler_suspects')
        rows:
          - {lead_id: s, cluster: c, node: a, first_turn: 1, last_turn: 1}
          - {lead_id: s, cluster: c, node: b, first_turn: 1, last_turn: 1}
      - input: ref('int_job_paces')
        rows: [{attempt_id: x, cluster: c, turn: 1, from_us: 0, to_us: 3600000000}]
      - input: ref('mart_job_pace')
        rows: [{straggler_id: s, median_s: 2, unhindered_s: 1, step_gpu_hours: 16}]
      - input: ref('fct_validations')
        rows:
          - {cluster: c, node: a, test: memtest, passed: true, started_at: "1970-01-02"}
          - {cluster: c, node: b, test: memtest, passed: false, gpu: "3", started_at: "1970-01-02"}
      - {input: ref('fct_repairs'), rows: [{cluster: c, node: b, repaired_at: "1970-01-03"}]}
      - {input: ref('fct_attempt_nodes'), rows: []}
      - {input: ref('fct_check_nodes'), rows: []}
      - {input: ref('mart_throttling_daily'), rows: []}
      - {input: ref('dim_nodes'), rows: []}
    expect:
      rows:
        - {node: b, suspects: 1, suspects_by_speed: 2, layer: gpu, ended_at: "1970-01-03", step_ratio: 2, excess_gpu_hours: 8}
