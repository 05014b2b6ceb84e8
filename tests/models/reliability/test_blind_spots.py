"""Where no fault could have been seen, and what every output makes of that."""

from datetime import date

import numpy as np
import pandas as pd
import pytest

from benchmarks.habits.steady_fleets import NODES, Process, add_fleet, listed
from benchmarks.habits.tables import Tables, on_day
from fleetgauge import analytics
from fleetgauge.analytics import Scope, firmware
from fleetgauge.analytics.rates.lasting import lasting_change
from fleetgauge.analytics.review import Week, weekly_review
from fleetgauge.analytics.spares import load_history
from fleetgauge.analytics.spares.fitting import fit_as_it_is
from fleetgauge.warehouse import Workspace
from tests.support import built, cli, shared_case, take, values, write

pytestmark = pytest.mark.slow

BUSY, DAYS = Process(35), 182
HALLS = np.where(np.arange(NODES) % 2, "north", "south")
SEEDS = range(3)


def weekdays_only(faults):
    """Tickets of a weekend are opened on Monday. The first day is a Thursday."""
    late = {2: 2, 3: 1}
    days = faults["started_at"] + (faults["started_at"] // 1 % 7).map(late).fillna(0)
    return listed(faults["number"].to_numpy(), days.to_numpy())


def in_monthly_sweeps(faults):
    """Faults are found by a check that goes through the nodes in order."""
    days = faults["started_at"] // 26 * 26 + 26 * faults["number"] / NODES
    return listed(faults["number"].to_numpy(), days.to_numpy())


def kept(faults, share):
    return faults[np.random.default_rng(0).random(len(faults)) < share]


def is_north(faults):
    return faults["number"] % 2 == 1


# What happens to the list, and the share of the fleet's time that is still watched.
LISTS = {
    "whole": (lambda f: f, 1),
    "gap": (lambda f: f[~f["started_at"].between(60, 70)], 172 / 182),
    "hall": (lambda f: f[~is_north(f)], 1 / 2),
    "hallstops": (lambda f: f[~is_north(f) | (f["started_at"] < 91)], 3 / 4),
    "weekdays": (weekdays_only, 1),
    "fixed": (lambda f: kept(f, np.where(f["started_at"] < 60, 1, 0.15)), 1),
    "worse": (lambda f: kept(f, np.where(f["started_at"] < 120, 0.2, 1)), 1),
    "sweeps": (in_monthly_sweeps, 1),
    "goodhall": (lambda f: kept(f, np.where(is_north(f), 0.1, 1)), 1),
}


def fetched_logs():
    """Of 12 nodes in 100, each taken just after the node failed."""
    xid = "NVRM: Xid (PCI:0000:1b:00): 79, pid=1, name=python, GPU has fallen off the bus."
    for n in range(12):
        lines = [(0, "perf: interrupt took too long"), (5 * n + 4, xid)]
        yield "".join(
            f"{on_day(d)}T12:00:00+00:00 fetched{n} kernel: {text}\n" for d, text in lines
        )


def add_rollout(tables, cluster, ending):
    """Half of 200 nodes upgrade on day 30. Of each one's 20 jobs, a tenth end in NODE_FAIL, and
    the last job of each upgraded node in `ending`. Nothing records faults."""
    rng, names = np.random.default_rng(1), np.array([f"{cluster}n{n}" for n in range(200)])
    node, turn = np.divmod(np.arange(4000), 20)
    states = np.where(rng.random(4000) < 0.1, "NODE_FAIL", "COMPLETED")
    states = np.where((node % 2 == 1) & (turn == 19), ending, states)
    began = 4 * turn + node / 50
    jobs = {"job_id": range(4000), "started_at": began, "ended_at": began + 3.9, "state": states}
    tables.add("jobs", cluster, pd.DataFrame(jobs).assign(gpus=8, nodes=names[node]))
    tables.add("inventory", cluster, pd.DataFrame({"node": names, "gpus": 8}))
    for version, day, chosen in (("1", -1, names), ("2", 30, names[1::2])):
        rows = {"node": chosen, "component": "bmc", "version": version, "installed_at": day}
        tables.add("firmware", cluster, pd.DataFrame(rows))


@pytest.fixture(scope="module")
def warehouse(tmp_path_factory):
    folder = tmp_path_factory.mktemp("blind")
    workspace, tables = Workspace(folder / "workspace"), Tables()
    for seed in SEEDS:
        faults = BUSY.faults(np.random.default_rng(seed), DAYS // 7)
        for name, (habit, _) in LISTS.items():
            add_fleet(tables, f"{name}{seed}", habit(faults), DAYS, building=HALLS)
    nodes = pd.DataFrame({"node": [f"fetched{n}" for n in range(100)], "gpus": 8})
    tables.add("inventory", "fetched", nodes)
    jobs = {"job_id": [1, 2], "started_at": [0, 0.001], "ended_at": [0.0005, 0.002], "gpus": 8}
    tables.add("jobs", "tiny", pd.DataFrame(jobs).assign(state="NODE_FAIL"))
    jobs = {"job_id": range(40), "started_at": range(40), "ended_at": range(1, 41), "gpus": 4096}
    for cluster, state in (("jobsonly", "FAILED"), ("nostops", "COMPLETED")):
        tables.add("jobs", cluster, pd.DataFrame(jobs).assign(state=state))
    add_rollout(tables, "fwclean", "COMPLETED")
    add_rollout(tables, "fwhidden", "FAILED")
    tables.ingest(workspace, folder)
    for n, text in enumerate(fetched_logs()):
        take(workspace, write(folder / f"kern{n}.log", text))
    records = shared_case("records")
    for case, cluster in (("no_duplicates_export", "nodups"), ("fault_export_stops", "stops")):
        for path in (records / case).iterdir():
            text = path.read_text().replace("east|", f"{cluster}|")
            take(workspace, write(folder / case / path.name, text), cluster=cluster)
    options = {"cluster": "old", "nodes": 20, "gpus_per_node": 8, "timezone": "UTC"}
    take(workspace, records / "old_gaps/faults.csv", **options)
    with built(workspace) as opened:
        yield opened


def figures(warehouse, cluster, *period):
    (found,) = analytics.status(warehouse, Scope(*period or (None, None), cluster)).by_basis
    return found


def run(warehouse, *arguments):
    return cli(*arguments, workspace=warehouse.workspace)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", LISTS)
def test_what_a_list_leaves_out_is_found_and_a_real_change_is_not(warehouse, name, seed):
    found, share = figures(warehouse, f"{name}{seed}"), LISTS[name][1]
    assert found.watched_share == pytest.approx(share, abs=0.02 if share < 1 else 0)
    if share < 1:
        assert found.mtbi_gpu_hours == pytest.approx(BUSY.mtbi_gpu_hours, rel=0.12)
    # With no dates of service, a hall that falls silent may have been retired.
    assert found.verdict == ("unknown" if name == "hallstops" else "missed")


def test_a_hall_with_no_tickets_is_named_and_has_no_figures(warehouse):
    scope = Scope(cluster="hall0")
    (note,) = analytics.status(warehouse, scope).notes
    assert "200 node(s), those of building north" in note.message
    north, _ = analytics.reliability_by(warehouse, "building", scope)
    assert (north.name, north.mtbi_low, north.availability) == ("north", None, None)


def test_a_finding_concerns_only_its_own_days(warehouse):
    def notes(*days):
        return [
            n.note for n in analytics.status(warehouse, Scope(*map(on_day, days), "gap0")).notes
        ]

    assert (notes(0, 50), notes(50, 65), notes(80, 100)) == ([], ["silent_faults"], [])
    assert figures(warehouse, "gap0", on_day(61), on_day(69)).unknown_because == "little_watched"


def test_a_gap_in_february_does_not_cloud_the_review_of_may(warehouse):
    may, february = (
        weekly_review(warehouse, Week.of(day), "old")
        for day in (date(2023, 5, 2), date(2023, 2, 8))
    )
    assert (may.doubts, may.gaps.findings[1:], may.headline[0].standing) == ([], [], "missed")
    assert [note.note for note in february.doubts] == ["silent_faults"]
    assert february.headline[0].standing == "unknown"


def test_logs_that_were_fetched_after_faults_give_no_verdict(warehouse):
    found = analytics.status(warehouse, Scope(cluster="fetched"))
    assert found.verdict == "unknown"
    assert "logs_follow_faults" in [note.note for note in found.notes]


def test_with_no_fault_records_each_failure_may_be_an_interruption(warehouse):
    found = figures(warehouse, "jobsonly")
    assert (found.verdict, found.hidden_stops, found.mtbi_at_least) == ("unknown", 40, 4096 * 24)
    assert figures(warehouse, "nostops").verdict == "met"


def test_a_few_gpu_minutes_are_too_little_to_tell(warehouse):
    assert figures(warehouse, "tiny").per_8k_per_day is None
    assert run(warehouse, "status", "--cluster", "tiny").stdout.count("too little to tell") == 2


@pytest.mark.parametrize(("cluster", "days"), [("nodups", 28), ("stops", 14)])
def test_every_output_agrees_that_there_is_no_verdict(warehouse, cluster, days):
    period = ("status", "--cluster", cluster, "--to", "2026-03-29", "--last-days", days)
    gated = run(warehouse, *period, "--fail-under", "mtbi=4000", "--json")
    assert (gated.exit_code, gated.json["verdict"]) == (4, "unknown")
    assert "No verdict on the target" in run(warehouse, *period).stdout
    assert 'verdict="unknown"} 1' in run(warehouse, *period, "--format", "openmetrics").stdout
    checked = run(warehouse, "check", "--json")
    assert any(f["cluster"] == cluster and f["fails_check"] for f in checked.json["findings"])
    review = weekly_review(warehouse, Week.of(date(2026, 3, 18)), cluster)
    assert review.headline[0].standing == "unknown"


def test_a_fault_export_that_stops_leaves_the_right_figure_and_stale_data(warehouse):
    assert figures(warehouse, "stops").mtbi_gpu_hours == pytest.approx(640)
    gate = ("--cluster", "stops", "--to", "2026-03-29", "--fail-under", "mtbi=500")
    gated = run(warehouse, "status", *gate)
    assert gated.exit_code == 4
    assert "no fault on record from 2026-03-16 on" in gated.stderr


def test_the_weekly_mart_has_the_intervals_of_the_macro(warehouse):
    columns = "round(mtbi_low), round(mtbi_high) as high, verdict"
    of_mart = f"select {columns} from mart_reliability_weekly where cluster = 'gap0' order by week"
    of_macro = f"select {columns} from reliability(only_cluster := 'gap0', grain := 'week')"
    assert values(warehouse, of_mart) == values(warehouse, of_macro)


def test_survival_leaves_out_a_hall_that_nothing_watched(warehouse):
    query = """select dim_nodes.building, count(distinct node)
        from fct_hardware_spells inner join dim_nodes using (cluster, node)
        where cluster = 'hall0' and kind = 'node' group by 1"""
    assert values(warehouse, query) == [("south", 200)]


@pytest.mark.parametrize(("cluster", "action"), [("fwclean", "proceed"), ("fwhidden", "hold")])
def test_a_rollout_does_not_proceed_on_records_that_hide_its_failures(warehouse, cluster, action):
    subject = firmware.Subject("bmc", "1", "2")
    assert firmware.compare(warehouse, subject, Scope(cluster=cluster), margin=1).action == action


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    ("name", "day", "verdict"), [("worse", 120, "worse"), ("fixed", 60, "better")]
)
def test_the_review_tells_of_a_lasting_change_weeks_later(warehouse, name, day, verdict, seed):
    found = lasting_change(
        warehouse, Scope(cluster=f"{name}{seed}"), "in_service", on_day(day + 49)
    )
    assert abs(found.since - on_day(day)).days <= 10
    assert (found.after_per_8k_per_day > found.before_per_8k_per_day) == (verdict == "worse")
    if seed == 0:
        week = ("--week", Week.of(on_day(day + 49)), "--cluster", f"{name}0", "--json", "--draft")
        review = run(warehouse, "review", *week).json
        assert [f["verdict"] for f in review["headline"] if "lasting" in f["name"]] == [verdict]
        assert review["lasting"]
        assert "and that has lasted" in review["summary"][0]


@pytest.mark.parametrize("name", ["whole", "gap", "hall", "weekdays"])
def test_a_gap_in_the_records_is_no_lasting_change(warehouse, name):
    assert lasting_change(warehouse, Scope(cluster=f"{name}0"), "in_service", on_day(100)) is None


@pytest.mark.parametrize("name", ["whole", "gap", "hall", "hallstops"])
def test_spares_are_planned_for_the_whole_fleet_from_the_part_that_was_watched(warehouse, name):
    fleet = fit_as_it_is(load_history(warehouse, Scope(cluster=f"{name}0")))
    assert fleet.nodes == NODES
    assert fleet.model.nodes.outages_per_day == pytest.approx(BUSY.per_week / 7 / NODES, rel=0.12)
    assert run(warehouse, "spares", "backtest", "--cluster", f"{name}0").exit_code == 0
