sources:
  - name: raw
    schema: raw
    tables:
      - {name: training_events, description: "Steps, saves, restores, starts and stops, as each file has them."}
      - {name: training_setups, description: "What each job trained and with what, from a table or its log."}
