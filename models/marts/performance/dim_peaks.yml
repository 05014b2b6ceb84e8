models:
  - name: dim_peaks
    description: >
      One row per platform and precision whose peak is known.
    config:
      contract: {enforced: true}
    data_tests:
      - grain: {arguments: {key: [platform, precision]}}
    columns:
      - {name: platform, data_type: string, description: "In lower case, as the inventory names it."}
      - {name: precision, data_type: string, description: "Such as bf16, fp8 or fp4."}
      - {name: dense_tflops, data_type: double, description: "One GPU's peak TFLOP/s, without sparsity."}
      - {name: source, data_type: string, description: "Where the figure comes from."}
