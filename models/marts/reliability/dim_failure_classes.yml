models:
  - name: dim_failure_classes
    description: >
      One row per failure class.
    config:
      contract: {enforced: true}
    columns:
      - {name: failure_class, data_type: string, description: "Its name."}
      - {name: owner, data_type: string, description: "{{ doc('owner') }}"}
