models:
  - name: mart_node_benchmarks
    description: >
      One row per node, test, level and fabric, judged on its recent runs since its last repair.
    config:
      contract: {enforced: true}
    data_tests:
      - grain: {arguments: {key: [cluster, node, test, level, fabric]}}
    columns:
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: node, data_type: string, description: "{{ doc('node') }}"}
      - {name: platform, data_type: string, description: "Its platform."}
      - {name: test, data_type: string, description: "The test's name."}
      - {name: level, data_type: string, description: "{{ doc('check_level') }}"}
      - {name: fabric, data_type: string, description: "{{ doc('check_fabric') }}"}
      - {name: node_count, data_type: bigint, description: "Nodes in its largest run."}
      - {name: verdict, data_type: string, description: "`failing` or `slow` where the runs single it out; `slow tail`; `suspect` where they can't tell; `explained` where another node accounts for its bad runs; `normal`; `passed` with no value; or why it is not judged."}
      - {name: runs, data_type: bigint, description: "Its runs."}
      - {name: compared_runs, data_type: bigint, description: "Those with a baseline."}
      - {name: slow_runs, data_type: bigint, description: "Those that were slow."}
      - {name: failed_runs, data_type: bigint, description: "Those that failed."}
      - {name: suspect_sets, data_type: bigint, description: "Sets of nodes, such as pairs, with a bad run that it is not cleared of."}
      - {name: suspect_since, data_type: timestamp, description: "The first such run."}
      - {name: suspect_ratio, data_type: double, description: "The median speed ratio of those runs."}
      - {name: explained_by, data_type: string, description: "A node that was singled out, and shared a bad run with it."}
      - {name: median_ratio, data_type: double, description: "The median speed ratio of all its runs. Under 1 is slower than its peers."}
      - {name: worst_ratio, data_type: double, description: "The lowest."}
      - {name: p99_ratio, data_type: double, description: "The ratio that 99% of its runs beat, leaving out those that another node explains."}
      - {name: tail_verdict, data_type: string, description: "`slow`, `normal`, or why its P99 is not judged."}
      - {name: last_run_at, data_type: timestamp, description: "Its newest run."}

unit_tests:
  - name: a_slow_node_explains_its_partners_slow_runs
    model: mart_node_benchmarks
    given:
      - input: ref('fct_check_nodes')
        format: csv
        rows: |
          check_id,node_set_id,node,node_count,level,is_current,passed,verdict,is_suspect,is_singled_out
          ab,ab,a,2,pair,true,true,slow,true,true
          ab,ab,b,2,pair,true,true,slow,true,false
          ac,ac,a,2,pair,true,true,slow,true,true
          ac,ac,c,2,pair,true,true,slow,true,false
          de,de,d,2,pair,true,true,slow,true,false
          de,de,e,2,pair,true,true,slow,true,false
      - {input: ref('dim_nodes'), rows: []}
    expect:
      rows:
        - {node: a, verdict: slow, explained_by: null}
        - {node: b, verdict: explained, explained_by: a}
        - {node: c, verdict: explained, explained_by: a}
        - {node: d, verdict: suspect, explained_by: null}
        - {node: e, verdict: suspect, explained_by: null}
