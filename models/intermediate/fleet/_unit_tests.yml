unit_tests:
  - name: a_spell_ends_where_the_next_begins
    model: int_service_spells
    given:
      - input: ref('stg_inventory')
        rows:
          - {cluster: c, node: a, gpus: 8}
          - {cluster: c, node: a, gpus: 4, in_service_from: "2026-03-02"}
      - {input: ref('stg_node_facts'), rows: []}
      - {input: ref('int_declared_nodes'), rows: []}
    expect:
      rows:
        - {gpus: 8, in_service_to: "2026-03-02"}
        - {gpus: 4, in_service_to: null}

  - name: a_span_is_cut_at_midnight_and_an_idle_day_is_zero
    model: int_exposure_daily
    given:
      - input: ref('dim_clusters')
        rows:
          - {cluster: c, basis: allocated, observed_from: "2026-03-01", observed_to: "2026-03-04", has_availability: false}
      - input: ref('fct_exposure')
        rows:
          - {cluster: c, kind: allocated, started_at: "2026-03-01 23:00:00", ended_at: "2026-03-02 02:00:00", gpus: 8, is_counted: true}
    expect:
      rows:
        - {day: "2026-03-01", gpu_hours: 8, in_service_gpu_hours: null}
        - {day: "2026-03-02", gpu_hours: 16, in_service_gpu_hours: null}
        - {day: "2026-03-03", gpu_hours: 0, in_service_gpu_hours: null}

  - name: nodes_of_the_same_files_keep_their_own_last_lines
    description: a and b have a gap, d and e have none, and c has two spellings in one file.
    model: int_log_weeks
    given:
      - input: ref('stg_log_spans')
        format: csv
        rows: |
          source_id,cluster,node,log,watched_from,watched_to,last_line_at
          mon,c,a,kernel,2026-03-02 00:00:00,2026-03-02 06:00:00,2026-03-02 01:00:00
          mon,c,b,kernel,2026-03-02 00:00:00,2026-03-02 06:00:00,2026-03-02 02:00:00
          sat,c,a,kernel,2026-03-07 00:00:00,2026-03-07 06:00:00,2026-03-07 01:00:00
          sat,c,b,kernel,2026-03-07 00:00:00,2026-03-07 06:00:00,2026-03-07 02:00:00
          mon,c,c,kernel,2026-03-02 00:00:00,2026-03-02 06:00:00,2026-03-02 01:00:00
          mon,c,c,kernel,2026-03-02 00:00:00,2026-03-02 06:00:00,2026-03-02 03:00:00
          mon,c,d,kernel,2026-03-02 00:00:00,2026-03-02 06:00:00,2026-03-02 04:00:00
          mon,c,e,kernel,2026-03-02 00:00:00,2026-03-02 06:00:00,2026-03-02 05:00:00
          tue,c,d,kernel,2026-03-03 00:00:00,2026-03-03 06:00:00,2026-03-03 04:00:00
          tue,c,e,kernel,2026-03-03 00:00:00,2026-03-03 06:00:00,2026-03-03 05:00:00
    expect:
      format: csv
      rows: |
        node,watched_from,watched_to,last_line_at,files
        a,2026-03-02 00:00:00,2026-03-02 06:00:00,2026-03-02 01:00:00,1
        b,2026-03-02 00:00:00,2026-03-02 06:00:00,2026-03-02 02:00:00,1
        a,2026-03-07 00:00:00,2026-03-07 06:00:00,2026-03-07 01:00:00,1
        b,2026-03-07 00:00:00,2026-03-07 06:00:00,2026-03-07 02:00:00,1
        c,2026-03-02 00:00:00,2026-03-02 06:00:00,2026-03-02 03:00:00,1
        d,2026-03-02 00:00:00,2026-03-03 06:00:00,2026-03-03 04:00:00,2
        e,2026-03-02 00:00:00,2026-03-03 06:00:00,2026-03-03 05:00:00,2

  - name: nodes_that_are_alike_each_count
    description: a and b are held until noon, and down for 2 hours of that. c is down until 6, and then 4 GPUs are left over.
    model: int_domain_days
    given:
      - input: ref('int_node_slices')
        rows:
          - {cluster: c, node: a, domain: d, slice_gpus: 8}
          - {cluster: c, node: b, domain: d, slice_gpus: 8}
          - {cluster: c, node: c, domain: d, slice_gpus: 8}
      - input: ref('fct_exposure')
        format: csv
        rows: |
          cluster,node,kind,started_at,ended_at,gpus
          c,a,installed,2026-03-02 00:00:00,2026-03-03 00:00:00,4
          c,b,installed,2026-03-02 00:00:00,2026-03-03 00:00:00,4
          c,c,installed,2026-03-02 00:00:00,2026-03-03 00:00:00,4
          c,a,allocated,2026-03-02 00:00:00,2026-03-02 12:00:00,4
          c,b,allocated,2026-03-02 00:00:00,2026-03-02 12:00:00,4
          c,a,down,2026-03-02 10:00:00,2026-03-02 12:00:00,4
          c,b,down,2026-03-02 10:00:00,2026-03-02 12:00:00,4
          c,c,down,2026-03-02 00:00:00,2026-03-02 06:00:00,4
    expect:
      rows:
        - {out_of_service_gpu_hours: 16, stranded_gpu_hours: 72, sliced_gpu_hours: 248}
