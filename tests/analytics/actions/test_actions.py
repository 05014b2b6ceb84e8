"""Advice that must not be given, and its mirror image. The clusters are in action_cases.py."""

from datetime import datetime, timedelta

import numpy as np
import pandas as pd
import pytest

from benchmarks.habits.action_fleets import HABITS, OFFENDER, add_fleet
from benchmarks.habits.tables import Tables
from fleetgauge.analytics import Scope
from fleetgauge.analytics.actions import actions
from fleetgauge.analytics.actions.precedents import Precedents
from fleetgauge.analytics.hardware.offenders import find_offenders, repeat_offenders
from fleetgauge.warehouse import Workspace
from tests.analytics.actions.cases import FILES
from tests.support import ROOT, built, cli, take, values, write

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def warehouse(tmp_path_factory):
    folder = tmp_path_factory.mktemp("actions")
    workspace = Workspace(folder / "workspace")
    for name, (text, options) in FILES.items():
        take(workspace, write(folder / name, text), timezone="UTC", **options)
    take(workspace, *(ROOT / "tests" / "cases" / "actions").iterdir(), timezone="UTC")
    with built(workspace) as opened:
        yield opened


@pytest.fixture(scope="module")
def listed(warehouse):
    return actions(warehouse)


def of(listed, cluster):
    return [each for each in listed if each.cluster == cluster]


def count(warehouse, table, cluster):
    return values(warehouse, f"select count(*) from {table} where cluster = ?", cluster)[0][0]


@pytest.mark.parametrize("cluster", ["old", "new", "soft", "owa"])
def test_a_retired_node_software_faults_and_our_own_reset_get_no_action(warehouse, cluster):
    run = cli("actions", "--cluster", cluster, "--json", workspace=warehouse.workspace)
    assert (run.exit_code, run.json) == (0, [])


def test_our_own_reset_is_no_second_fault_or_interruption(warehouse):
    assert [count(warehouse, t, "owa") for t in ("fct_faults", "fct_interruptions")] == [1, 1]


VERBS = {
    "drain": (
        *("lemon", "killer", "half", "leased", "nvme", "mixed", "flapping", "reseated", "newlemon"),
        *("onelink", "thrice", "relapsed", "onlyreset", "endless"),
    ),
    "inspect": ("blips", "slowshop", "silent", "blinking", "seldom"),
    "reset": ("hung", "again", "repeating"),
    "release": ("ready",),
    None: (
        *("left", "leaving", "out", "scrapped", "draining", "ended"),
        *("epilog", "mount", "mostlysoft", "feed"),
        *("flapped", "recabled", "softflap", "blinked", "leaf"),
        *("busy", "swapped", "replaced", "cured", "botched", "refitted"),
        *("cut", "logged", "rebooted", "sinfo", "scontrol", "drained", "relabelled", "linkdone"),
    ),
}


@pytest.mark.parametrize(("cluster", "verb"), [(c, v) for v, cs in VERBS.items() for c in cs])
def test_the_action(listed, cluster, verb):
    found = [(each.node, each.action) for each in of(listed, cluster)]
    assert found == ([(f"{cluster}0", verb)] if verb else [])


def test_broken_nodes_come_first_and_the_rest_by_net_gain(listed):
    keys = [(not each.is_urgent, -round(each.net_gain_gpu_hours or 0, 3)) for each in listed]
    assert keys == sorted(keys)
    losers = [each for each in listed if (each.net_gain_gpu_hours or 0) < 0]
    assert {(each.action, each.command) for each in losers} == {("inspect", None)}
    by_gain = sorted(listed, key=lambda each: (not each.is_urgent, -(each.gain_gpu_hours or 0)))
    assert by_gain != listed


@pytest.mark.parametrize(
    ("cluster", "cost"),
    [
        ("lemon", 8 * 6),  # Its hardware faults took 6 hours each.
        ("slowshop", 8 * 240),  # The two repairs on its sheet took 10 days.
        ("blips", 8 * 24),  # Five minutes is no repair, so none is known.
        ("half", 8 * 6 / 2),  # Half of the cluster is idle.
        ("hung", 8 / 4),
        ("costly", 18 * 8 * 6),  # The whole rack.
        ("ready", 0),
    ],
)
def test_the_cost(listed, cluster, cost):
    (action,) = of(listed, cluster)
    assert action.cost_gpu_hours == pytest.approx(cost, rel=0.03)
    assert action.net_gain_gpu_hours == action.gain_gpu_hours - action.cost_gpu_hours


def test_a_fault_costs_its_outage_and_the_jobs_that_it_stops(listed):
    (lemon,), (killer,) = of(listed, "lemon"), of(listed, "killer")
    # Nine faults in 89 days. With no job records, each costs 35 minutes of its own node's work.
    assert lemon.faults_avoided == pytest.approx(3, abs=0.15)
    assert lemon.gain_gpu_hours == pytest.approx(lemon.faults_avoided * 8 * (6 + 35 / 60))
    # 400 GPUs lose up to the hour since their checkpoint, and 5 minutes of starting.
    assert 400 * 5 / 60 < killer.gain_gpu_hours / killer.faults_avoided < 400 * 65 / 60 + 1


def test_a_cable_cartridge_is_one_action_which_drains_its_rack_only_if_that_pays(listed):
    (quiet,), (costly,) = of(listed, "cartridge"), of(listed, "costly")
    assert (quiet.component, quiet.action, quiet.command) == ("cable cartridge", "inspect", None)
    assert (costly.component, costly.action, len(costly.nodes)) == ("cable cartridge", "drain", 18)
    # 54 faults of 6 hours in 9 days.
    assert costly.gain_gpu_hours == pytest.approx(54 * 6 * 8 / 9 * 30)
    assert f"NodeName={','.join(costly.nodes)} State=DRAIN" in costly.command


def test_a_cluster_whose_records_ended_is_answered_for_only_by_name(warehouse):
    assert [(a.node, a.action) for a in actions(warehouse, "ended")] == [("ended0", "drain")]
    for named, words in ((), "it gets no action"), (("--cluster", "ended"), "is as of then"):
        said = cli("actions", *named, workspace=warehouse.workspace).stderr
        assert any("ended end on 2026-02-09" in x and words in x for x in said.splitlines())


@pytest.mark.parametrize(
    ("cluster", "faults"),
    [
        *((name, 1) for name in ("cut", "logged", "rebooted", "sinfo", "scontrol")),
        *((name, 9) for name in ("drained", "relabelled", "ready")),
        *((name, 2) for name in ("again", "timedout", "dead", "stuck")),
    ],
)
def test_our_action_is_no_fault_but_failing_after_it_is(warehouse, cluster, faults):
    assert count(warehouse, "fct_faults", cluster) == faults


@pytest.mark.parametrize(
    ("cluster", "is_offender"),
    [
        *(
            (name, True)
            for name in ("seldom", "longdown", "reseated", "kept", "newlemon", "epilog")
        ),
        *((name, False) for name in ("busy", "swapped", "replaced", "botched", "flapped", "feed")),
    ],
)
def test_who_is_an_offender(warehouse, cluster, is_offender):
    found = repeat_offenders(warehouse, Scope(cluster=cluster)).offenders
    assert [each.node for each in found] == [f"{cluster}0"] * is_offender


def test_work_is_split_at_the_turn_of_a_month(warehouse):
    query = "select gpu_hours from mart_node_work_monthly where node = 'seldom1' order by month"
    assert values(warehouse, query) == [(8 * 31 * 24,), (8 * 28 * 24,), (8 * (30 * 24 - 1),)]


@pytest.mark.parametrize(
    ("days", "watched_days", "is_repaired", "to_come"),
    [
        ((0, 1, 2), 365, False, 2 * 10 / 40),  # Thirty runs ended, against a prior worth ten.
        ((0, 1, 2, 20), 50, False, (2 * 10 + 30) / 40),  # Each failed once more.
        ((0, 1, 2, 20, 21, 22), 50, False, 2),  # Never more than its own rate promises.
        ((0, 1, 2), 365, True, 2),  # A cure says nothing of a node that is left alone.
        ((0, 1, 2), 30, False, 2),  # Not watched for long enough.
        ((0, 100, 200), 365, False, 2),  # These never failed as often.
    ],
)
def test_a_gain_is_cut_to_what_followed_like_runs(days, watched_days, is_repaired, to_come):
    start = datetime(2026, 1, 1)
    same = {"watched_to": start + timedelta(watched_days), "is_repaired": is_repaired}
    node = [{"failed_at": start + timedelta(day), **same} for day in days]
    found = Precedents([node] * 30).faults_to_come(promised=2, recent=4, quiet_days=5)
    assert found == pytest.approx(to_come)


def test_repairs_that_do_not_hold_seldom_make_an_offender():
    rng, wrong, found = np.random.default_rng(5), 0, 0
    for _ in range(100):
        episodes = rng.poisson(np.where(np.arange(400) == 0, 10, 0.7))
        faults = episodes + [(rng.geometric(0.7, count) - 1).sum() for count in episodes]
        scores = pd.DataFrame({"node": range(400), "faults": faults, "episodes": episodes}).assign(
            expected_faults=faults.mean(),
            expected_episodes=episodes.mean(),
            chance_repeats=0,
            cluster="c",
            days_in_service=365,
            last_fault_at=pd.Timestamp(0),
            failure_classes="g",
        )
        nodes = {each.node for each in find_offenders(scores, 0.05).offenders}
        wrong, found = wrong + len(nodes - {0}), found + (0 in nodes)
    assert found >= 80
    assert wrong <= 0.1 * found


def test_under_every_habit_offenders_are_pulled_and_sound_nodes_are_not():
    tables = Tables()
    fleets = [
        add_fleet(tables, f"f{seed}", habit, seed, has_offender=seed % 2 == 1)
        for seed, habit in enumerate(HABITS * 4)
    ]
    with tables.built() as warehouse:
        pulled = {each.node for each in actions(warehouse) if each.action != "inspect"}
    offenders = {f.name(OFFENDER) for f in fleets if f.has_offender and not f.is_offender_out}
    assert len(pulled - offenders) <= 2
    assert len(pulled & offenders) >= 0.7 * len(offenders)
