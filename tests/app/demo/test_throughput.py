"""The product against what the simulator planted."""

import json
from math import log2

import numpy as np
import pytest

from tests.support import cli


@pytest.fixture(scope="module")
def truth(demo):
    return json.loads((demo.root / "simulated/truth.json").read_text())


@pytest.fixture(scope="module")
def report(demo):
    return cli("performance", "throughput", "--json", workspace=demo).json


def test_the_change_of_level_is_found_and_no_firmware_is_blamed(report, truth):
    planted = truth["throughput"]["software"]
    changes = [each for each in report["version_changes"] if each["verdict"] != "undecided"]
    assert {(c["component"], c["baseline"], c["candidate"], c["verdict"]) for c in changes} == {
        ("software", planted["baseline"], planted["candidate"], "slower")
    }
    ratios = [
        c["speed"]["ratio"] for c in report["version_changes"] if c["component"] == "software"
    ]
    assert ratios == pytest.approx([planted["speed"]] * 3, abs=0.02)


def test_the_cost_of_spread_and_of_size_are_recovered(report, truth):
    planted = truth["throughput"]
    spread = max(report["spread"], key=lambda each: each["speed"]["candidate_runs"])["speed"]
    assert spread["low"] < planted["spread_speed"] < spread["high"] < 1
    per_doubling = [
        each["efficiency"]["ratio"] ** (1 / log2(each["gpus"] / each["base_gpus"]))
        for each in report["scaling"]
    ]
    assert np.median(per_doubling) == pytest.approx(planted["speed_per_doubling"], abs=0.005)


def test_flaps_between_switches_are_counted_and_only_the_harmful_blamed(demo, truth):
    found = cli("performance", "network", "--json", workspace=demo).json["by_tier_and_building"]
    groups = {(each["tier"], each["building"]): each for each in found}
    planted = [each for each in truth["backend_flaps"] if each["tier"] != "host"]
    assert sum(each["interrupting"] for each in planted) > 0
    for each in planted:
        group = groups[each["tier"], each["building"]]
        assert group["flaps"] == each["flaps"]
        assert group["interrupting_low"] <= each["interrupting"] <= group["interrupting_high"]


@pytest.mark.parametrize("rollout", [("vbios", "1.4", "1.5"), ("bmc", "24.09", "25.01")])
def test_slower_software_rolls_no_firmware_back(demo, rollout):
    options = zip(("--component", "--baseline", "--candidate"), rollout, strict=True)
    found = cli("firmware", "compare", *sum(options, ()), "--json", workspace=demo).json
    assert found["action"] != "roll_back"
    assert found["throughput"]["ratio"] == pytest.approx(1, abs=0.02)
