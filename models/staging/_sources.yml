# The runner lays these out before dbt starts. Their columns are declared in ingest/tables/.
sources:
  - name: raw
    schema: raw
    tables:
      - {name: sources, description: "The manifest: one row per ingested file."}
      - {name: feed_problems, description: The sources that the last refresh found stale or broken.}
      - {name: cause_catalogue, description: The workspace's catalogues/causes.csv.}
      - {name: class_catalogue, description: The workspace's catalogues/classes.csv.}
      - {name: overrides, description: The workspace's overrides.csv.}
      - {name: node_mentions, description: "Each cluster and node in any raw table that has both, but for telemetry."}
      - {name: host_lists, description: The nodes of each distinct host list.}
      - {name: inventory, description: Nodes and their spells of service.}
      - {name: node_facts, description: What snapshots and topology files say of a node.}
      - {name: faults, description: Faults and planned work as a site lists them.}
      - {name: interruptions, description: An operator's log of interruptions.}
      - {name: jobs, description: Job records.}
