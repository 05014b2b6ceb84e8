models:
  - name: int_attempt_setups
    description: What each attempt trained and on what hardware, where a table or its log says.

  - name: int_flap_reaches
    description: >
      Each flap of a backend link, with the part of the fleet whose jobs it could have stopped.

  - name: int_step_work
    description: >
      The time and work of each logged stretch of steps in which all of an attempt's replicas took
      part.
