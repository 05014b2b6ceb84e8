models:
  - name: fct_xid_changes
    description: >
      One row per change of a GPU's last-Xid gauge to a code. The count is a lower bound: the gauge
      shows no repeat, and a later code hides an earlier one. Kernel logs record the same errors,
      so don't add these to fct_gpu_errors.
    config:
      contract: {enforced: true}
    columns:
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: node, data_type: string, description: "{{ doc('node') }}"}
      - {name: gpu, data_type: string, description: "The GPU's index; its UUID or PCI address where no index is known. Null for a metric of the node."}
      - {name: gpu_uuid, data_type: string, description: "The GPU's UUID, where any source gives it."}
      - {name: seen_at, data_type: timestamp, description: "The first sample with the code."}
      - {name: not_before, data_type: timestamp, description: "The sample before it. The error came between the two."}
      - {name: code, data_type: bigint, description: "The Xid."}
      - {name: earlier_code, data_type: bigint, description: "What the gauge held before. Null where it was absent."}
      - {name: source_id, data_type: string, description: "{{ doc('source_id') }}"}
      - {name: source_line, data_type: bigint, description: "{{ doc('source_line') }}"}
