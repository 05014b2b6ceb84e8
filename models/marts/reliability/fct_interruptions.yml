models:
  - name: fct_interruptions
    description: >
      One row per interruption, which is an attempt stopped or paused by infrastructure or, without
      job records, an unplanned outage.
    config:
      contract: {enforced: true}
    data_tests:
      - grain: {arguments: {key: [interruption_id]}}
    columns:
      - {name: interruption_id, data_type: string, description: "An id; for a stop it is the attempt's or the outage's."}
      - {name: incident_id, data_type: string, description: "The same for interruptions that share a cause."}
      - {name: cluster, data_type: string, description: "{{ doc('cluster') }}"}
      - {name: occurred_at, data_type: timestamp, description: "The attempt's end, the first sign of a pause, an outage's start, or the time in the operator's log."}
      - {name: recovered_at, data_type: timestamp, description: "By the operator's log, else the run's next step or attempt, the replica's return, or the outage's end."}
      - {name: attempt_id, data_type: string, description: "{{ doc('attempt_id') }}"}
      - {name: job_id, data_type: string, description: "{{ doc('job_id') }}"}
      - {name: attempt, data_type: bigint, description: "{{ doc('attempt') }}"}
      - {name: node, data_type: string, description: "The node at fault, where one is known."}
      - {name: fault_id, data_type: string, description: "The fault that explains it; see fct_faults."}
      - {name: failure_class, data_type: string, description: "{{ doc('failure_class') }}"}
      - {name: owner, data_type: string, description: "{{ doc('owner') }}"}
      - {name: cause, data_type: string, description: "The source's own wording."}
      - {name: detected_by, data_type: string, description: "One of scheduler (NODE_FAIL or BOOT_FAIL), training (a lost replica or a halting resize), outage, log (the operator's), and fault (one near a failed attempt's end, or a rollback)."}
      - {name: confidence, data_type: double, description: "1, except where detected by a fault. Then, the chance that the fault and the stop did not meet by coincidence."}
      - {name: recovery, data_type: string, description: "One of restart (the attempt ended), rollback (it loaded a checkpoint in place), replica (the other replicas trained on) and resize (it shrank, and lost no step)."}
      - {name: gpu_hours_lost, data_type: double, description: "For an outage, the GPU-hours down. For a job, what the goodput ledger charges to it. Null where that is not known."}
      - {name: cost, data_type: double, description: "gpu_hours_lost at price_per_gpu_hour. Null where no price is set."}
      - {name: is_counted, data_type: boolean, description: "False outside the observed window, where no GPU was in service, in a blind spot, and once excluded or merged."}
      - {name: source_id, data_type: string, description: "{{ doc('source_id') }}"}
      - {name: source_line, data_type: bigint, description: "{{ doc('source_line') }}"}
      - {name: manifestation, data_type: string, description: "How it showed: stop, hang or slow."}
      - {name: time_to_detect_s, data_type: double, description: "From the fault, or the last progress if that was later, to occurred_at. Null where neither is known."}
      - {name: time_to_recover_s, data_type: double, description: "From occurred_at to recovered_at."}
      - {name: gpus, data_type: bigint, description: "The attempt's GPUs or, with no job, the node's."}
      - {name: blast_interruptions, data_type: bigint, description: "How many interruptions its incident caused."}
      - {name: blast_gpus, data_type: bigint, description: "The GPUs of all of them."}
      - {name: derived_class, data_type: string, description: "The class before any override."}
      - {name: correction, data_type: string, description: "What overrides.csv did: corrected, disputed, excluded or merged. Null if nothing."}
      - {name: merged_into, data_type: string, description: "The interruption that this one is a duplicate of."}
      - {name: is_in_blind_spot, data_type: boolean, description: "Whether it is uncounted only because the rates leave out the GPU-hours in which it came."}
