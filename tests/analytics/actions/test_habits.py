def test_a_link_that_flapped_is_one_fault_and_makes_no_offender(cases):
    flap, plain = (
        cases.json("hardware", "offenders", "--cluster", name) for name in ("mt-flap", "mt-dated")
    )
    assert (flap["faults"], flap["offenders"]) == (plain["faults"] + 1, [])
    assert cases.json("actions", "--cluster", "mt-flap") == []
