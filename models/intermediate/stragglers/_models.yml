models:
  - name: int_job_paces
    description: >
      The step time of each attempt, beside that of attempts with the same cluster, platform, name
      and size.

  - name: int_straggler_attempts
    description: >
      The slow attempts that are blamed on a straggler, because attempts on that node were slow too
      often for chance.

  - name: int_straggler_leads
    description: Each attempt that fell behind, with the node that best explains it.

  - name: int_straggler_suspects
    description: >
      The nodes that each straggler could be, scored by how well their slow and good attempts fit.
