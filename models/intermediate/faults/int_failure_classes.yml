unit_tests:
  - name: the_workspace_changes_owners_and_adds_classes
    model: int_failure_classes
    given:
      - input: ref('failure_classes')
        rows: [{failure_class: hbm, owner: vendor}, {failure_class: network, owner: operator}]
      - input: ref('stg_raw_class_catalogue')
        rows: [{failure_class: network, owner: vendor}, {failure_class: grid, owner: facility}]
    expect:
      rows:
        - {failure_class: hbm, owner: vendor}
        - {failure_class: network, owner: vendor}
        - {failure_class: grid, owner: facility}
