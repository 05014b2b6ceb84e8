from tests.support import values


def test_chatter_is_one_event_and_a_leak_is_one_with_the_fault_of_its_rack(site):
    assert values(
        site,
        "select kind, place, bmc_entries, fault_id is not null, day(occurred_at) "
        "from fct_facility_events where cluster = 'events' order by occurred_at",
    ) == [
        ("psu", "n1", 2, False, 2),
        ("psu", "n1", 1, False, 3),
        ("coolant", "n1", 1, False, 4),
        ("leak", "r1", 1, True, 5),
    ]


def test_real_logs_give_a_stopped_fan_but_no_dry_detector_or_failed_sensor(site):
    query = "select cluster, kind from fct_facility_events where cluster in ('real', 'ill')"
    assert values(site, query) == [("ill", "fan")]
