# Tables that a build makes from the workspace's own files before dbt starts. See also _ingested.yml.
sources:
  - name: raw
    schema: "{{ var('raw_schema', 'raw') }}"
    tables:
      - {name: sources, description: "The manifest: one row per ingested file."}
      - {name: feed_problems, description: The sources that the last refresh found stale or broken.}
      - {name: cause_catalogue, description: The workspace's catalogues/causes.csv.}
      - {name: class_catalogue, description: The workspace's catalogues/classes.csv.}
      - {name: overrides, description: The workspace's overrides.csv.}
      - {name: node_mentions, description: "Each cluster and node in any raw table that has both, but for telemetry."}
      - {name: xid_catalogue, description: The workspace's catalogues/xids.csv.}
      - {name: platform_catalogue, description: The workspace's catalogues/platforms.csv.}
      - {name: peak_catalogue, description: The workspace's catalogues/peaks.csv.}
