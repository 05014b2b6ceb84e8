"""`occupancy`, `replay`, `spares geometry` and the Capacity page."""

import json
from random import Random

import pytest
from streamlit.testing.v1 import AppTest

from fleetgauge.app import wording
from tests.support import ROOT, cli, reference_data

COMMANDS = [("occupancy",), ("replay",), ("spares", "geometry")]
WEEK = ("--from", "2026-02-02", "--to", "2026-02-09")


@pytest.mark.parametrize("command", COMMANDS)
def test_simulated_figures_say_so(demo, command):
    run = cli(*command, *WEEK, workspace=demo)
    assert run.stdout.startswith(f"{wording.SIMULATED}\nCluster sim-gb200: ")


def test_a_replay_of_the_simulated_fleet_comes_close_to_its_record(demo):
    pools = cli("replay", *WEEK, "--json", workspace=demo).json["pools"]
    assert [run["policy"]["segment_nodes"] for run in pools[0]["runs"]] == [None, None, 4, 8, 16]
    for pool in pools:
        flat = pool["runs"][0]
        assert flat["policy"]["topology"] is False
        assert flat["occupancy"] == pytest.approx(pool["recorded"]["occupancy"], abs=0.03)


@pytest.mark.parametrize("command", COMMANDS[:2])
def test_without_jobs_it_says_what_is_missing(trace, command):
    run = cli(*command, workspace=trace)
    assert (run.exit_code, run.stdout) == (0, "")
    assert "job records" in run.stderr


@pytest.mark.parametrize("value", ["0", "-1", "nan", "1.5", "1,024", "8,", "", "9" * 5000])
@pytest.mark.parametrize("command", COMMANDS[1:])
def test_a_bad_size_gets_one_sentence(workspace, command, value):
    run = cli(*command, "--domain-gpus", value, workspace=workspace)
    assert (run.exit_code, len(run.errors)) == (2, 1)
    assert "--domain-gpus takes whole numbers from 1" in run.stderr


def test_too_many_combinations_are_refused(workspace):
    options = [
        word
        for name in ("segment-nodes", "spare-nodes", "spare-blocks")
        for word in (f"--{name}", "1,2,3,4,5")
    ]
    assert cli("replay", *options, workspace=workspace).errors == [
        "Error: These options make 150 combinations; ask for at most 100."
    ]


def test_geometry_on_the_real_trace_matches_sampling_the_file_itself(trace):
    events = json.loads(reference_data("infinitehbd/fault_trace.json").read_text())
    events.sort(key=lambda event: event["event_time"], reverse=True)
    open_faults, random, wasted, healthy = {}, Random(0), 0, 0
    for step in range(349 * 20):
        while events and events[-1]["event_time"] <= step / 20:
            event = events.pop()
            change = 1 if event["event_type"] == "fault_start" else -1
            open_faults[event["node_id"]] = open_faults.get(event["node_id"], 0) + change
        down = random.sample(range(400), sum(count > 0 for count in open_faults.values()))
        for domain in range(5):
            gpus = 576 - 8 * sum(place // 72 == domain for place in down)
            wasted, healthy = wasted + gpus % 32, healthy + gpus
    options = ("--domain-gpus", 576, "--tensor-parallel", 32, "--json")
    (pool,) = cli("spares", "geometry", *options, workspace=trace).json["pools"]
    assert (pool["nodes"], pool["outages"]) == (400, 582 - 14)
    assert pool["waste"][0]["wasted_share"] == pytest.approx(wasted / healthy, abs=0.001)


def test_the_manual_shows_what_geometry_prints(trace):
    manual = (ROOT / "docs" / "capacity.md").read_text()
    printed = cli("spares", "geometry", workspace=trace).stdout.splitlines()[:-1]
    assert [line for line in printed if line.rstrip() not in manual] == []


def page(folder):
    from datetime import date

    from fleetgauge.analytics import Scope
    from fleetgauge.app.dashboard.views.capacity import show
    from fleetgauge.warehouse import Warehouse

    with Warehouse.open(folder) as warehouse:
        show(warehouse, Scope(date(2026, 2, 2), date(2026, 2, 9)))


def each_question(workspace):
    app = AppTest.from_function(page, args=(str(workspace.root),), default_timeout=120).run()
    yield app
    yield app.radio[0].set_value("Geometry").run()
    yield app.radio[0].set_value("Replay").run().button[0].click().run()


def test_the_page_answers_each_question(demo):
    for app in each_question(demo):
        assert not app.exception
        assert app.info[0].value == wording.SIMULATED
        assert [each.value[:9] for each in app.markdown] == ["**Cluster"] * 3
        assert len(app.dataframe[0].value) > 1


def test_a_replay_that_lacks_blocks_names_the_field_or_the_flag(demo):
    *_, app = each_question(demo)
    assert any("or give “GPUs in a domain”" in each.value for each in app.warning)
    assert "or give --domain-gpus" in cli("replay", *WEEK, workspace=demo).stderr


def test_the_page_says_what_an_empty_workspace_lacks(empty):
    app = next(each_question(empty))
    assert not app.exception
    assert "Ingest an inventory" in app.info[0].value
