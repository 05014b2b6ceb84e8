import pytest

from tests.support import cli, values


def throttled(site, cluster, node, cause, columns):
    query = f"select {columns} from mart_throttling_daily where (cluster, node, cause) = (?, ?, ?)"
    (row,) = values(site, query, cluster, node, cause)
    return row


@pytest.mark.parametrize(
    ("node", "expected"),
    [
        ("counter", ("counter", 900, 3600, True)),
        ("reset", ("counter", 130, 7200, True)),
        ("blip", ("counter", 3, 3600, False)),
        ("bits", ("samples", 180, 360, True)),
        ("gap", ("samples", 120, 120, True)),
        ("lifetime", ("snapshot", None, None, None)),
    ],
)
def test_time_throttled(site, node, expected):
    columns = "basis, throttled_s, observed_s, is_abnormal"
    assert throttled(site, "time", node, "thermal", columns) == expected


def test_a_counter_that_outruns_the_clock_is_left_out(site):
    columns = "throttled_s, has_impossible_counter, is_abnormal, is_active"
    assert throttled(site, "time", "units", "thermal", columns) == (None, True, None, None)


def test_the_estimate_is_the_clock_that_a_busy_gpu_lost(site):
    lost = {
        node: throttled(site, "time", node, "thermal", "estimated_lost_s")[0]
        for node in ("bits", "idle", "counter")
    }
    assert lost == {"bits": 180 * (1 - 1500 / 2000), "idle": 0, "counter": None}


def test_a_power_cap_is_abnormal_only_under_a_lower_limit_than_its_platform_has(site):
    query = "select node, is_abnormal from mart_throttling_daily where cluster = 'caps'"
    usual = dict.fromkeys(("n0", "n1", "n2", "n3", "small"), False)
    assert dict(values(site, query)) == usual | {"n4": True, "n5": None}


def test_the_lifetime_counters_of_a_real_snapshot_are_no_time_in_its_day(site):
    assert values(
        site,
        "select count(*), count(throttled_s), bool_or(is_abnormal), floor(max(lifetime_s)) "
        "from mart_throttling_daily where node = 'h100' and cause = 'power_cap'",
    ) == [(8, 0, False, 7015)]


def actions(site, cluster):
    return cli("actions", "--cluster", cluster, "--json", workspace=site.workspace).json


def test_the_real_brake_is_on_the_action_list_and_no_healthy_capture_is(site):
    assert (
        len(values(site, "select distinct node from fct_telemetry_daily where cluster = 'real'"))
        == 6
    )
    (action,) = actions(site, "real")
    assert (action["node"], action["action"]) == ("h100x8_power_brake_535", "drain")
    assert action["is_urgent"]
    assert "power brake" in action["reason"]
    assert action["evidence"][0].startswith("8 GPUs braked when last read, at 2024-07-31 11:22")
    assert "State=DRAIN" in action["command"]


def test_gpus_that_are_ill_in_other_ways_are_not_called_throttled(site):
    assert values(
        site, "select bool_or(is_abnormal) from mart_throttling_daily where cluster = 'ill'"
    ) == [(False,)]


def test_a_later_clean_reading_or_a_repair_takes_a_node_off_the_list(site):
    braked = ("on", "one-of-two", "repaired-in-vain", "counting", "counting-daily")
    urgency = {each["node"]: each["is_urgent"] for each in actions(site, "brake")}
    assert urgency == dict.fromkeys(braked, True) | {"hot": False}


def test_a_brake_across_a_rack_points_at_the_rack_and_drains_nothing(site):
    found = [
        (each["component"], each["node"], each["action"], each["command"] is not None)
        for each in actions(site, "racks")
    ]
    # All are urgent, and the rack's 18 nodes gain the most.
    assert found == [
        ("rack", "rack-a", "inspect", False),
        ("node", "b0", "drain", True),
        ("node", "b1", "drain", True),
    ]
