"""What the simulator planted in its checks is found again."""

import json

import pytest
from streamlit.testing.v1 import AppTest

from tests.support import cli


@pytest.fixture(scope="module")
def truth(demo):
    return json.loads((demo.root / "simulated" / "truth.json").read_bytes())


@pytest.fixture(scope="module")
def found(demo):
    return cli("performance", "checks", "--json", workspace=demo).json


def test_the_pairs_single_out_the_stragglers(truth, found):
    planted = {node: f for each in truth["checks"] for node, f in each["slow_in_pairs"].items()}
    flagged = {n["node"]: n for n in found["benchmarks"]["nodes"] if n["level"] == "pair"}
    assert flagged.keys() == planted.keys() != set()
    for node, factor in planted.items():
        assert flagged[node]["verdict"] == "slow"
        assert flagged[node]["suspect_ratio"] == pytest.approx(1 / factor, rel=0.06)


def test_the_slow_links_are_the_planted_ones(truth, found):
    assert {
        (each["node"], int(each["gpu"]), each["link"], each["channel"], each["verdict"])
        for each in found["probes"]["links"]
    } == {
        tuple(each[k] for k in ("node", "gpu", "link", "channel", "state"))
        for each in truth["probes"]
    }


def test_the_overdue_nodes_are_the_forgotten_ones(truth, found):
    forgotten = {node for each in truth["checks"] for node in each["forgotten_nodes"]}
    due = [each for each in found["cover"]["due"] if each["requirement"] == "node"]
    never = {
        each["node"]
        for each in due
        if each["state"] in ("overdue", "new") and not each["last_passed_at"]
    }
    # A forgotten node that was repaired has had a burn-in.
    assert never <= forgotten
    assert len(never) >= 0.6 * len(forgotten) > 0


def test_escapes_and_catches_are_those_planted(truth, found):
    assert (
        sum(e["caught"] for e in found["escapes"]) == sum(c["caught"] for c in truth["checks"]) > 0
    )
    for test in ("diagnostic", "burn-in", "rack-fabric"):
        planted = sum(each["escapes"].get(test, 0) for each in truth["checks"])
        counted = sum(each["escapes"] or 0 for each in found["escapes"] if each["test"] == test)
        assert counted == pytest.approx(planted, rel=0.1, abs=1)
        assert planted > 1


def test_the_page_shows_what_the_command_finds(demo, found):
    def page(root):
        from fleetgauge.analytics import Scope
        from fleetgauge.app.dashboard.views import performance
        from fleetgauge.warehouse import Warehouse

        with Warehouse.open(root) as warehouse:
            performance.show(warehouse, Scope())

    shown = AppTest.from_function(page, args=(str(demo.root),), default_timeout=120)
    shown.query_params["section"] = "checks"
    assert not shown.run().exception
    assert list(shown.dataframe[0].value["Node"]) == [
        n["node"] for n in found["benchmarks"]["nodes"]
    ]
    assert found["simulated"]
