"""The ledger as a person meets it."""

from datetime import date

import pytest
from streamlit.testing.v1 import AppTest

from fleetgauge.analytics import Scope
from tests.support import cli


@pytest.fixture
def run(warehouse):
    return lambda *arguments: cli(*arguments, workspace=warehouse.workspace)


def test_the_worked_example(run):
    found = run("goodput", "worked", "--json").json
    assert (round(found["goodput"], 4), found["method"]) == (0.6006, "measured")
    assert found["gpu_hours"]["lost_work"] == pytest.approx(500 * 64 / 3600)
    assert found["gpu_hours"]["degraded"] == 0
    lost = {"gpu_hours_lost": pytest.approx(64 / 3), "cost": pytest.approx(160 / 3)}
    assert found["lost_by_owner"] == [{"name": "vendor", "interruptions": 1} | lost]
    assert run("goodput", "worked").stdout.startswith(
        "Goodput is 60.06% (measured). The largest loss is lost_work, at 15.02%."
    )


def test_status_gives_the_same_figure(run):
    found = run("status", "--cluster", "worked", "--json").json
    assert (found["goodput"], found["goodput_method"]) == (pytest.approx(2000 / 3330), "measured")
    assert "60.06% (measured)" in run("status", "--cluster", "worked").stdout


def test_a_period_takes_its_own_days(run):
    found = run("goodput", "worked", "--from", "2026-03-02", "--json").json
    assert found["goodput"] == pytest.approx(1000 / 1530)
    nothing = run("goodput", "worked", "--from", "2027-01-01", "--json")
    assert (nothing.json["goodput"], nothing.json["gpu_hours"]) == (None, {})
    assert "The ledger runs from 2026-03-01 through" in nothing.stderr


def test_only_runs_with_a_target_are_held_to_one(run):
    found = run("goodput", "--json").json
    assert {g["group"]: (g["target"], g["meets_target"]) for g in found["groups"]} == {
        "Pre-training": (pytest.approx(0.85), False),
        "rl": (pytest.approx(0.9), True),
        None: (None, None),
    }
    assert (found["method"], found["target"], found["targeted_goodput"]) == (
        "mixed",
        pytest.approx((0.85 * 3330 + 0.9 * 330) / 3660),
        pytest.approx(2300 / 3660),
    )


def test_an_estimate_and_an_unknown_size_say_so(run, few_logs):
    assert "every 60 minutes" in cli("goodput", "estimated", workspace=few_logs.workspace).stdout
    assert "from the attempts that are measured" in run("goodput", "name/1").stdout
    found = run("goodput", "1", "--cluster", "no_job_record", "--json")
    assert found.json["goodput"] == pytest.approx(2000 / 3330)
    assert set(found.json["gpu_hours"].values()) == {None}
    assert "unknown number of GPUs" in found.stderr


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["it's"], "No run, job id or job name"),
        (["llm"], "name one"),
        (["--by", "colour"], "use workload, team"),
        (["--cluster", "nowhere"], "no cluster nowhere"),
    ],
)
def test_wrong_usage_gets_a_sentence(run, arguments, words):
    refused = run("goodput", *arguments)
    assert refused.exit_code == 2
    assert words in refused.errors[0]


def page(root, year):
    from datetime import date

    from fleetgauge.analytics import Scope
    from fleetgauge.app.dashboard.views import goodput
    from fleetgauge.warehouse import Warehouse

    with Warehouse.open(root) as warehouse:
        goodput.show(warehouse, Scope(date(year, 1, 1)))


def test_the_page_shows_all_runs_or_one(warehouse):
    root = str(warehouse.workspace.root)
    app = AppTest.from_function(page, args=(root, 2026), default_timeout=60).run()
    tables = [table.value for table in app.radio[0].set_value("Team").run().dataframe]
    assert "<b>*llm*</b>" in list(next(t for t in tables if "Measured" in t)["Team"])
    app.selectbox[0].select("worked").run()
    assert not app.exception
    assert "60.06%" in app.markdown[0].value.replace("\\", "")


def dashboard_scope(root):
    import streamlit as st

    from fleetgauge.app.dashboard.filters import choose_scope
    from fleetgauge.app.dashboard.views import overview
    from fleetgauge.warehouse import Warehouse

    with Warehouse.open(root) as warehouse:
        scope = st.session_state["scope"] = choose_scope(warehouse)
        if scope.cluster:
            overview.show(warehouse, scope)


def test_a_cluster_known_only_from_training_logs_can_be_chosen(warehouse):
    root = str(warehouse.workspace.root)
    app = AppTest.from_function(dashboard_scope, args=(root,), default_timeout=60).run()
    app.selectbox[0].select("no_job_record").run()
    assert not app.exception
    assert app.session_state["scope"] == Scope(date(2026, 3, 1), date(2026, 3, 3), "no_job_record")


def test_the_page_says_when_nothing_ran(warehouse):
    root = str(warehouse.workspace.root)
    app = AppTest.from_function(page, args=(root, 2030), default_timeout=60).run()
    assert not app.exception
    assert "Nothing of this ran" in app.warning[0].value
