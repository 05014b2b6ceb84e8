seeds:
  - name: platforms
    description: The built-in platforms, each with its NVLink domain, tray, slice and racks.
    config:
      column_types:
        platform: string
        domain_gpus: bigint
        tray_gpus: bigint
        slice_gpus: bigint
        racks_per_domain: double
        description: string
        cooling: string
