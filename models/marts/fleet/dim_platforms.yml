models:
  - name: dim_platforms
    description: >
      One row per platform, built in or from the workspace's catalogues/platforms.csv.
    config:
      contract: {enforced: true}
    columns:
      - {name: platform, data_type: string, description: "Its name, in lower case."}
      - {name: domain_gpus, data_type: bigint, description: "GPUs in one NVLink domain."}
      - {name: tray_gpus, data_type: bigint, description: "GPUs that one failed GPU takes out of service: a tray or a server."}
      - {name: slice_gpus, data_type: bigint, description: "GPUs of a domain that a job uses together. The rest stand by."}
      - {name: racks_per_domain, data_type: double, description: "Racks that a domain fills. 0.25 is four domains to a rack."}
      - {name: description, data_type: string, description: "What it is."}
      - {name: cooling, data_type: string, description: "How it is cooled, unless the inventory says otherwise. Null where it comes in several kinds."}
