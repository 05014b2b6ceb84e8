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

unit_tests:
  - name: the_workspace_replaces_a_peak_and_fp16_follows_bf16
    model: dim_peaks
    given:
      - input: ref('peaks')
        rows: [{platform: p, precision: bf16, dense_tflops: 1000}, {platform: p, precision: fp8, dense_tflops: 2000}]
      - input: ref('stg_raw_peak_catalogue')
        rows: [{platform: p, precision: fp8, dense_tflops: 1800}]
    expect:
      rows:
        - {precision: bf16, dense_tflops: 1000}
        - {precision: fp16, dense_tflops: 1000}
        - {precision: fp8, dense_tflops: 1800}
