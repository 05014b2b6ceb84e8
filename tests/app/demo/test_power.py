"""The demo's power and cooling, against what the simulator planted."""

import json
from collections import Counter
from datetime import datetime

import pytest

from fleetgauge.warehouse import Warehouse
from tests.support import cli, values


@pytest.fixture(scope="module")
def truth(demo):
    return json.loads((demo.root / "simulated" / "truth.json").read_text())


@pytest.fixture(scope="module")
def found(demo):
    return cli("performance", "power", "--json", workspace=demo).json


def hours(episode):
    started_at, ended_at = (datetime.fromisoformat(episode[k]) for k in ("started_at", "ended_at"))
    return (ended_at - started_at).total_seconds() / 3600


def test_the_throttled_nodes_are_those_planted_and_no_healthy_busy_one(truth, found):
    planted = {(e["node"], e["cause"], e["gpus"]) for e in truth["power"]["throttling"]}
    assert {cause for _, cause, _ in planted} == {"power_cap", "power_brake", "thermal"}
    assert {(n["node"], n["cause"], n["gpus"]) for n in found["throttling"]["nodes"]} == planted


def test_the_time_and_the_clock_lost_to_heat_and_brakes(truth, found):
    nodes = {each["node"]: each for each in found["throttling"]["nodes"]}
    ended = [e for e in truth["power"]["throttling"] if e["ended_at"] and e["cause"] != "power_cap"]
    assert ended
    for each in ended:
        node, gpu_hours = nodes[each["node"]], each["gpus"] * hours(each)
        assert node["throttled_gpu_hours"] == pytest.approx(gpu_hours)
        lost = gpu_hours * (1 - each["clock_share"])
        assert node["estimated_lost_gpu_hours"] == pytest.approx(lost, rel=0.02)


def test_a_lowered_limit_is_abnormal_only_while_it_lasts(truth, found):
    caps = [each for each in truth["power"]["throttling"] if each["cause"] == "power_cap"]
    (cause,) = [each for each in found["throttling"]["by_cause"] if each["cause"] == "power_cap"]
    planted = sum(each["gpus"] * hours(each) for each in caps)
    assert cause["abnormal_gpu_hours"] == pytest.approx(planted, rel=0.05)
    assert cause["throttled_gpu_hours"] > 2 * planted


def test_the_ledger_puts_each_slowed_job_down_to_its_cause(demo, truth):
    planted = {
        (each["cluster"], each["job_id"], "thermal" if each["cause"] == "thermal" else "power_cap")
        for each in truth["power"]["throttling"]
        if each["job_id"]
    }
    query = (
        "select distinct cluster, job_id, cause from fct_attempt_goodput "
        "where bucket = 'slowdown' and cause in ('thermal', 'power_cap')"
    )
    with Warehouse.open(demo.root) as warehouse:
        assert planted <= set(values(warehouse, query))


def test_only_the_brake_that_is_still_on_calls_for_action(demo, truth, found):
    (node,) = [each["node"] for each in truth["power"]["throttling"] if not each["ended_at"]]
    assert [each["place"] for each in found["throttled_now"]] == [node]
    listed = cli("actions", "--json", workspace=demo).json
    assert [each["node"] for each in listed if "brake" in each["reason"]] == [node]


def test_swings_and_ramps_survive_missed_scrapes(truth, found):
    racks = {each["name"]: each for each in found["swings"] if each["level"] == "rack"}
    assert racks.keys() == {each["rack"] for each in truth["power"]["swings"]} != set()
    for each in truth["power"]["swings"]:
        for figure in ("swing_w", "ramp_up_w_per_s", "ramp_down_w_per_s"):
            assert racks[each["rack"]][figure] == pytest.approx(each[figure], rel=0.1)


def test_the_planted_warnings_and_leaks_are_events(truth, found):
    events = found["events"]["latest"]
    planted = {(each["node"], each["kind"]) for each in truth["power"]["warnings"]}
    assert {"psu", "coolant"} <= {kind for _, kind in planted}
    assert planted <= {(each["place"], each["kind"]) for each in events}
    leaks = Counter(each["cluster"] for each in truth["faults"] if each["cause"] == "leak")
    assert Counter(each["cluster"] for each in events if each["kind"] == "leak") == leaks


def test_cooling_is_confounded_and_within_a_platform_has_no_effect_as_planted(found):
    assert found["cooling"]["is_confounded"]
    air, liquid = found["cooling"]["within_platform"]
    assert (air["cooling"], liquid["cooling"], air["platform"]) == ("air", "liquid", "h100-nvl8")
    assert air["per_8k_low"] < liquid["per_8k_high"]
    assert liquid["per_8k_low"] < air["per_8k_high"]
