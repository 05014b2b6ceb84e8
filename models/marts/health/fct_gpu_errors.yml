models:
  - name: fct_gpu_errors
    description: >
      One row per Xid line, SXid headline, or GPU lost with no Xid, however many logs hold a copy.
    config:
      contract: {enforced: true}
    columns:
      - {name: error_id, data_type: string, description: "An id from the line that speaks for it. It can change when another copy is ingested."}
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: node, data_type: string, description: "{{ doc('node') }}"}
      - {name: occurred_at, data_type: timestamp, description: "When it was logged. Null without a boot time, or where the clock was impossible."}
      - {name: uptime_s, data_type: double, description: "Seconds since boot, where the log gives them."}
      - {name: kind, data_type: string, description: "One of xid, sxid and off_bus, which is a GPU lost with no Xid."}
      - {name: code, data_type: bigint, description: "The Xid or SXid. Null for off_bus."}
      - {name: repeats, data_type: bigint, description: "How many lines it stands for: N for `message repeated N times`, else 1."}
      - {name: pci_address, data_type: string, description: "The GPU's address, or the switch's for an SXid, as `0009:0a:00`."}
      - {name: gpu_uuid, data_type: string, description: "The GPU in that slot at the time; see dim_gpus."}
      - {name: serial, data_type: string, description: "The serial of that GPU's board."}
      - {name: gpu_instance, data_type: bigint, description: "The MIG GPU instance."}
      - {name: compute_instance, data_type: bigint, description: "The MIG compute instance."}
      - {name: pid, data_type: bigint, description: "The process that the driver names, which may be a bystander."}
      - {name: process, data_type: string, description: "That process's name."}
      - {name: unit, data_type: string, description: "The NVLink 5 unit that reports it."}
      - {name: severity, data_type: string, description: "As printed: fatal or nonfatal. Null where the line gives none."}
      - {name: link, data_type: bigint, description: "The NVLink or switch port."}
      - {name: sub_code, data_type: bigint, description: "The NVLink 5 sub-code: bits 20 to 25 of the first register."}
      - {name: caused_by_code, data_type: bigint, description: "The earlier Xid that the line names as its cause."}
      - {name: is_injected, data_type: boolean, description: "Whether a test injected it."}
      - {name: is_application, data_type: boolean, description: "Whether the code usually means a bug in the program."}
      - {name: is_follow_on, data_type: boolean, description: "Whether the code usually follows another error."}
      - {name: kills_job, data_type: boolean, description: "Whether such an error stops the job by itself."}
      - {name: failure_class, data_type: string, description: "The class of a fault with this root. Null where it is no fault by itself."}
      - {name: fault_id, data_type: string, description: "The fault that it is part of; see fct_faults."}
      - {name: is_victim, data_type: boolean, description: "Whether this GPU only reacted to a failure elsewhere in its NVLink domain."}
      - {name: description, data_type: string, description: "What the code means. The built-in wordings are model-labelled."}
      - {name: vendor_action, data_type: string, description: "NVIDIA's immediate action for the code."}
      - {name: message, data_type: string, description: "What the line says after the code."}
      - {name: log, data_type: string, description: "The kind of log: kernel, fabric_manager or bmc."}
      - {name: source_id, data_type: string, description: "{{ doc('source_id') }}"}
      - {name: source_line, data_type: bigint, description: "{{ doc('source_line') }}"}
