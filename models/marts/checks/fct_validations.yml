models:
  - name: fct_validations
    description: >
      One row per run of a test on one GPU, or on the node as a whole. A run on several nodes has a
      row for each. Of a node's runs that share a test and a time, the worst stands.
    config:
      contract: {enforced: true}
    data_tests:
      - grain: {arguments: {key: [cluster, node, gpu, test, started_at]}}
    columns:
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: node, data_type: string, description: "{{ doc('node') }}"}
      - {name: gpu, data_type: string, description: "The GPU's index. Null for a result that names none."}
      - {name: test, data_type: string, description: "The test, as its tool names it. `run` stands for a run that broke off."}
      - {name: started_at, data_type: timestamp, description: "When it ran. For a tool that prints no time, the file's time."}
      - {name: passed, data_type: boolean, description: "Null where nothing was tested. A warning passes."}
      - {name: level, data_type: string, description: "{{ doc('check_level') }}"}
      - {name: value, data_type: double, description: "What it measured. Null for a test that only passes or fails."}
      - {name: status, data_type: string, description: "`pass`, `warn`, `fail`, `skip`, or `error` for a run that broke off."}
      - {name: failure_kind, data_type: string, description: "{{ doc('failure_kind') }}"}
      - {name: category, data_type: string, description: "The tool's group of tests."}
      - {name: error_codes, data_type: string, description: "DCGM's error numbers, with commas between."}
      - {name: message, data_type: string, description: "The tool's warnings."}
      - {name: source_id, data_type: string, description: "{{ doc('source_id') }}"}
      - {name: source_line, data_type: bigint, description: "{{ doc('source_line') }}"}
      - {name: check_id, data_type: string, description: "The run. Those of `dcgmi diag` are not in fct_check_runs."}
      - {name: node_count, data_type: bigint, description: "Nodes in the run."}
      - {name: unit, data_type: string, description: "The unit of the value."}

unit_tests:
  - name: the_worst_iteration_of_a_run_is_kept
    model: fct_validations
    given:
      - input: ref('stg_raw_diagnostics')
        rows:
          - {node: n1, gpu: "0", test: memory, started_at: "2026-03-01", status: pass}
          - {node: n1, gpu: "0", test: memory, started_at: "2026-03-01", status: fail}
          - {node: n1, gpu: "1", test: memory, started_at: "2026-03-01", status: warn}
          - {node: n1, gpu: "2", test: memory, started_at: "2026-03-01", status: skip}
      - {input: ref('int_node_names'), rows: [{stated_cluster: "", stated_node: n1, cluster: c, node: n1}]}
      - {input: ref('fct_check_runs'), rows: []}
      - {input: ref('int_check_members'), rows: []}
    expect:
      rows:
        - {gpu: "0", passed: false}
        - {gpu: "1", passed: true}
        - {gpu: "2", passed: null}
