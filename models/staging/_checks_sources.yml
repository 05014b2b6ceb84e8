sources:
  - name: raw
    schema: raw
    tables:
      - {name: validations, description: "Runs of checks, each on a host list."}
      - {name: collective_results, description: "What nccl-tests printed, per run and message size."}
      - {name: link_probes, description: "Samples of a link's latency or bandwidth."}
