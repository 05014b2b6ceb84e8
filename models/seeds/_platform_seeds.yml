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
  - name: peaks
    description: One GPU's peak TFLOP/s without sparsity, by platform and precision.
    config:
      column_types: {platform: string, precision: string, dense_tflops: double, source: string}
