fleetgauge:
  target: duckdb
  outputs:
    duckdb:
      type: duckdb
      # The default is enough to parse and compile. `fleetgauge dbt` gives dbt a database with data.
      path: "{{ env_var('FLEETGAUGE_DATABASE', ':memory:') }}"
      # DuckDB spreads each model over every core itself.
      threads: 1
      config_options:
        autoinstall_known_extensions: false
      settings:
        TimeZone: UTC
        memory_limit: "{{ env_var('FLEETGAUGE_MEMORY_LIMIT', '80%') }}"
        preserve_insertion_order: false
        enable_progress_bar: false
        # They group a large input twice, or before the join that would make its keys few.
        disabled_optimizers: partial_aggregate_pushdown,window_self_join
