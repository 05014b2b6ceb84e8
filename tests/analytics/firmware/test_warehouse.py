"""Rollouts from files to commands, in one build with a cluster per case."""

from datetime import UTC, date, datetime, timedelta

import pytest
from streamlit.testing.v1 import AppTest

from benchmarks.habits.rollout_records import add_tables, records_of
from benchmarks.habits.rollouts import Scenario, simulate
from benchmarks.habits.tables import Tables
from fleetgauge.analytics import Scope, firmware
from fleetgauge.analytics.firmware import Subject
from fleetgauge.analytics.firmware.rates import Rates
from fleetgauge.warehouse import Warehouse, Workspace
from tests.support import built, cli, take, values, write

pytestmark = pytest.mark.slow

START = datetime(2025, 4, 1)
HEADERS = {
    "inventory": "cluster,node,gpus,platform,rack,pod,switch",
    "faults": "cluster,node,rack,started_at,ended_at,failure_class",
    "firmware": "cluster,node,component,version,started_at,installed_at",
    "changes": "cluster,name,started_at,nodes",
    "repairs": "cluster,node,part,repaired_at",
    "jobs": "cluster,job_id,name,started_at,ended_at,state,gpus,nodes",
    "training_events": "cluster,job_id,event,step,started_at,ended_at",
    "telemetry": "cluster,node,ts,metric,value,gpu",
}
SIMULATED = {
    "worst": Scenario(2880, order="worst", rack_variance=1, flapping=0.1, dead=0.1),
    "snapshots": Scenario(8192, 2, back="node", snapshot_days=1),
    "idle": Scenario(1440, order="idle", jobs=True),
}


def at(day, hours=0):
    return START + timedelta(days=int(day), hours=hours)


def small_rows():
    """Four nodes of 8 GPUs. s1 and s2 go from 1.9 to 1.10 on day 0, from 10:00 to 11:00 and 12:00."""
    for n in range(1, 5):
        yield (
            "inventory",
            "small",
            f"s{n}",
            8,
            "h100",
            "r1",
            f"p{(n + 1) // 2}",
            f"Leaf{(n + 1) // 2}",
        )
        yield "firmware", "small", f"s{n}", "bmc", "1.9", "", at(-50)
        yield "firmware", "small", f"s{n}", "bundle", "a", "", at(-50)
        yield "firmware", "small", f"s{n}", "bundle", "b", "", at(3, 12)
    for n in (1, 2):
        yield "firmware", "small", f"s{n}", "bmc", "1.10", at(0, 10), at(0, 10 + n)
        yield "firmware", "small", f"leaf{n}", "nvos", "old", "", at(-50)
    yield "firmware", "small", "s2", "bmc", "1.9", at(80), at(80, 4)
    yield "firmware", "small", "leaf2", "nvos", "new", "", at(10)
    yield "faults", "small", "s1", "", at(2), at(2, 6), "hbm"
    yield "faults", "small", "s3", "", at(20), at(20, 3), "gpu"
    yield "faults", "small", "", "r1", at(30), at(30, 1), "power"
    yield "faults", "small", "s2", "", at(79, 20), at(81), "hbm"
    yield "repairs", "small", "s2", "gpu", at(80, 12)
    yield "changes", "small", "Scrubbing", at(10), "s[3-4]"
    yield "changes", "small", "scrubbing", at(40), "S2.example.com"
    yield "changes", "", "burn-in", at(5), ""


def clear_rows():
    """Each node fails once in 90 days, and three times on `bad`. Odd nodes get `same`."""
    for n in range(200):
        node = f"c{n}"
        yield "inventory", "clear", node, 8, "h100", f"r{n}", "", ""
        upgrades = {"same": n % 2, "bad": n % 10 < 2, "twin": n % 10 < 2, "done": n % 10 < 2}
        for component, is_upgraded in upgrades.items():
            yield "firmware", "clear", node, component, "1", "", at(-200)
            if is_upgraded or component == "done":
                yield "firmware", "clear", node, component, "2", "", at(0 if is_upgraded else 80)
        classes = {-3: "gpu"} | dict.fromkeys(range(3 * (n % 10 < 2)), "hbm") | {n % 3: "gpu"}
        for month, failure_class in classes.items():
            time = at(30 * month, 31 + 3.4 * n)
            yield "faults", "clear", node, "", time, time, failure_class


def early_rows():
    """No node fails. Each has a correctable error and a link recovery a day, but odd ones get
    version 2 on day 0 and then have three such errors. The link of e1 alone has a storm."""
    for n in range(40):
        yield "inventory", "early", f"e{n}", 8, "h100", f"r{n}", "", ""
        yield "firmware", "early", f"e{n}", "early", "1", "", at(-50)
        if n % 2:
            yield "firmware", "early", f"e{n}", "early", "2", "", at(0)
        for day in range(12):
            for hour, count in ((1, day), (2, day + 1)):
                reading = "telemetry", "early", f"e{n}", at(day, hour)
                yield *reading, "ecc_correctable_volatile", count * (3 if n % 2 else 1), 0
                yield *reading, "nvlink_recoveries", count * (5000 if n == 1 else 1), 0


def early_log():
    """An Xid that stops no job comes every fourth day, and daily on version 2."""
    for day in range(13):
        for n in range(40):
            stamp = f"{at(day, 3 + n / 2):%FT%T}+0000 e{n} kernel:"
            if day in (0, 12):
                yield f"{stamp} nvidia-nvlink: Nvlink Core is being initialized"
            elif n % 2 or (day + n // 2) % 4 == 0:
                yield f"{stamp} NVRM: Xid (PCI:0000:2a:00): 92, High single-bit ECC error rate"


def job_rows():
    """Steps take 10 s on the baseline and 11 s on the candidate, j1 and j2."""
    for n in range(1, 5):
        yield "inventory", "busy", f"j{n}", 8, "h100", "", "", ""
        yield "firmware", "busy", f"j{n}", "driver", "570", "", at(-50)
    yield from (("firmware", "busy", f"j{n}", "driver", "580", "", at(0, 1)) for n in (1, 2))
    jobs = [(day, *job) for day in range(4) for job in (("j[1-2]", 11), ("j[3-4]", 10))]
    for job, (day, nodes, seconds) in enumerate([*jobs, (5, "j[2-3]", 50)]):
        state = "NODE_FAIL" if job in (0, 8) else "COMPLETED"
        yield "jobs", "busy", job, "llm", at(day, 1), at(day, 11), state, 16, nodes
        start = at(day, 2)
        yield "training_events", "busy", job, "step", 1, start, start + timedelta(seconds=seconds)


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rollouts")
    workspace = Workspace(folder / "workspace")
    rows = [*small_rows(), *clear_rows(), *early_rows(), *job_rows()]
    for table, header in HEADERS.items():
        lines = [",".join(map(str, row[1:])) for row in rows if row[0] == table]
        window = {"start_date": at(-90).date(), "as_of": at(90)} if table == "faults" else {}
        take(workspace, write(folder / f"{table}.csv", "\n".join([header, *lines])), **window)
    take(workspace, write(folder / "kern.log", "\n".join(early_log())), cluster="early")
    tables = Tables()
    for cluster, scenario in SIMULATED.items():
        add_tables(tables, cluster, simulate(scenario, 1))
    tables.ingest(workspace, tmp_path_factory.mktemp("simulated"))
    built(workspace).close()
    return workspace


@pytest.fixture(scope="module")
def warehouse(workspace):
    with Warehouse.open(workspace.root) as opened:
        yield opened


def run(workspace, component, *options, versions=("1", "2")):
    subject = ("--component", component, "--baseline", versions[0], "--candidate", versions[1])
    return cli("firmware", "compare", *subject, *options, workspace=workspace)


def test_hours_and_incidents_follow_each_nodes_version(warehouse):
    found = firmware.compare(warehouse, Subject("BMC", "1.9", "1.10"))
    # Left out for all: the hour of the rack's outage, and the day after a rack-mate's fault.
    # s1 from 6 hours after 11:00, less 6 hours down and a week; s2 from 18:00 to its fault.
    s1, s2 = 90 * 24 - 17 - 174 - 49, 79 * 24 + 20 - 18 - 49
    assert found.overall.candidate_gpu_hours == 8 * (s1 + s2)
    # Both from 16:00, when their rack's wave is over. From s2's roll-back on, faults so far set
    # the strata, and s4 is the only node with none.
    s3, s4 = 90 * 24 - 16 - 171 - 49, 79 * 24 + 20 - 16 - 49
    assert found.overall.baseline_gpu_hours == 8 * (s3 + s4)
    assert (found.reach.rolled_back, found.reach.rolled_back_after_fault) == (1, 1)
    # The rack's fault is one incident, half of it on each side.
    assert {n: (r.baseline_events, r.candidate_events) for n, r in found.by_class.items()} == {
        "hbm": (0, 2),
        "gpu": (1, 0),
        "power": (0.5, 0.5),
    }
    # s2 was rolled back while it was down, and the part is still charged to the candidate.
    assert (found.replacements.baseline_events, found.replacements.candidate_events) == (0, 1)
    assert (found.action, found.overall.low, found.overall.high) == ("hold", None, None)


def test_a_switchs_version_is_that_of_the_nodes_behind_it(warehouse):
    found = firmware.rate_ratio(warehouse, Subject("nvos", "old", "new"))
    # s1 had a fault before, so s2 is their only like, and is in an episode on days 80 to 87.
    # The upgrade has only a date, so that whole day and 6 hours are left out.
    s3, s4 = 72 * 24 - 30 - 171 - 1 - 4, 72 * 24 - 30 - 24 - 1 - 4
    assert (found.candidate_gpu_hours, found.candidate_events) == (8 * (s3 + s4), 1.5)


def test_a_change_is_compared_like_a_version(warehouse, workspace):
    found = cli("firmware", "compare", "--change", "SCRUBBING", "--json", workspace=workspace).json
    # s3 and s4 from day 10, until their like, s2, has the change too. Four weeks after its own
    # fault, s3 is like s1.
    s3, s4 = 30 * 24 - 30 - 171 - 1 + 42 * 24 - 3 - 24, 30 * 24 - 30 - 24 - 1
    assert found["candidate_gpu_hours"] == 8 * (s3 + s4)
    assert values(
        warehouse, "select cluster, name, node_count from fct_changes order by started_at"
    ) == [
        (None, "burn-in", None),
        ("small", "Scrubbing", 2),
        ("small", "Scrubbing", 1),
    ]


@pytest.mark.parametrize("subject", [Subject("bundle", "a", "b"), Subject("burn-in")])
def test_all_at_once_gets_no_verdict_even_within_a_day(warehouse, subject):
    found = firmware.compare(warehouse, subject)
    assert (found.action, found.overall.verdict) == ("finished", "undecided")
    assert (found.overall.rate_ratio, found.gpu_hours_needed, found.looks) == (None, None, [])
    assert "never ran side by side" in found.reason


def test_a_harmful_release_is_rolled_back_and_its_class_named(workspace):
    found = run(workspace, "bad", "--json").json
    assert (found["verdict"], found["action"]) == ("worse", "roll_back")
    # The week after a fault is no time at risk.
    assert found["rate_ratio"] == pytest.approx(3 / (90 - 21) * (90 - 7), rel=0.03)
    assert found["low"] < 3 < found["high"]
    assert {n: r["verdict"] for n, r in found["by_class"].items()} == {
        "gpu": "undecided",
        "hbm": "worse",
    }
    # 40 nodes: 3 faults each in the 90 days after, and 1 in the 90 before.
    assert found["naive"]["rate_ratio"] == pytest.approx(3)
    assert "changed_together:twin" in [note["note"] for note in found["notes"]]
    assert found["replacements"] is None


def test_a_finished_rollout_says_what_it_did(workspace):
    harmful = run(workspace, "done", "--json").json
    assert (harmful["stage"], harmful["action"]) == ("finished", "roll_back")
    assert (
        run(workspace, "done").stdout.count("Finished, and should be rolled back. Incidents") == 1
    )
    assert run(workspace, "done", "--to", at(70).date(), "--json").json["stage"] == "running"


def test_precursors_warn_before_any_fault_and_one_nodes_storm_does_not(workspace):
    found = run(workspace, "early", "--json").json
    signs = {name: (r["rate_ratio"], r["verdict"]) for name, r in found["precursors"].items()}
    assert signs["correctable_ecc"] == (pytest.approx(3), "worse")
    assert signs["non_fatal_xids"] == (pytest.approx(4), "worse")
    assert (signs["link_recoveries"][1], found["action"]) == ("undecided", "hold")
    assert "Early warning: correctable ECC errors are 3" in run(workspace, "early").stdout


def test_snapshots_and_roll_backs_do_not_hide_a_doubling(workspace):
    found = run(workspace, "snapshots", "--json").json
    assert 1 < found["low"] < 2 < found["high"]
    assert (found["action"], found["reach"]["rolled_back"] > 100) == ("roll_back", True)


@pytest.mark.parametrize("cluster", SIMULATED)
def test_the_warehouse_gives_what_the_benchmarks_short_cut_does(warehouse, cluster):
    found = firmware.rate_ratio(warehouse, Subject(cluster, "1", "2"))
    expected = Rates(records_of(simulate(SIMULATED[cluster], 1))).overall
    assert vars(found) == pytest.approx(vars(expected), rel=0.02)


def test_the_gate_has_a_code_for_each_action_and_for_stale_data(workspace):
    then = ("--gate", "--to", at(90).date())
    assert run(workspace, "same", *then, "--margin", 0.9).exit_code == 0
    assert run(workspace, "same", *then).exit_code == 3
    assert run(workspace, "bad", *then).exit_code == 4
    assert run(workspace, "bundle", *then, versions="ab").exit_code == 6
    stale = run(workspace, "same", "--gate", "--margin", 0.9)
    assert (stale.exit_code, stale.stdout[:6]) == (5, "Stale:")
    assert run(workspace, "bad").exit_code == 0


def test_age_counts_from_the_end_of_the_records(warehouse):
    found = firmware.compare(warehouse, Subject("same", "1", "2"))
    assert firmware.staleness(warehouse, found, 48, now=at(92).replace(tzinfo=UTC)) is None
    assert "49 hours" in firmware.staleness(warehouse, found, 48, now=at(92, 1).replace(tzinfo=UTC))


def test_a_hold_says_what_is_still_needed(warehouse):
    found = firmware.compare(warehouse, Subject("same", "1", "2"))
    assert (found.action, found.overall.rate_ratio) == ("hold", pytest.approx(1, abs=0.03))
    assert f"A rise of over {found.overall.high - 1:.0%} is excluded" in found.reason
    # Of the 200 nodes, some 22 had a fault in the last week.
    assert found.days_needed == pytest.approx(found.gpu_hours_needed / (178 * 8 * 24), rel=0.03)


def test_an_earlier_look_is_what_that_day_would_have_shown(warehouse):
    subject = Subject("bad", "1", "2")
    (look,) = [k for k in firmware.compare(warehouse, subject).looks if k.day == at(19).date()]
    then = firmware.rate_ratio(warehouse, subject, Scope(to_day=at(20).date()))
    assert (look.rate_ratio, look.low, look.high) == pytest.approx(
        (then.rate_ratio, then.low, then.high)
    )


def test_with_jobs_the_hours_are_allocated_and_slower_steps_roll_back(warehouse):
    found = firmware.compare(warehouse, Subject("driver", "570", "580"))
    # The first job's first 6 hours come just after the upgrade.
    assert (found.basis, found.overall.candidate_gpu_hours) == ("allocated", 4 * 160 + 80 - 6 * 16)
    assert (found.overall.baseline_events, found.overall.candidate_events) == (0.5, 1.5)
    speed = found.throughput
    assert (speed.baseline_attempts, speed.candidate_attempts, speed.status) == (4, 4, "falls")
    assert (speed.ratio, found.action) == (pytest.approx(10 / 11), "roll_back")
    assert {"short_history", "few_racks", "unplaced_incidents"} <= {n.note for n in found.notes}


def test_rollouts_give_coverage_and_times(warehouse, workspace):
    old, new = firmware.rollouts(warehouse, Scope(to_day=date(2025, 5, 1)), "bmc")
    assert (old.version, old.nodes, old.upgrades, old.node_p50_minutes) == ("1.9", 2, 0, None)
    assert (new.version, new.gpus, new.coverage) == ("1.10", 16, 0.5)
    assert (new.node_p50_minutes, new.node_p90_minutes) == pytest.approx((90, 114))
    assert (new.timed_pods, new.pod_p50_hours, new.pod_p90_hours) == (1, 2, 2)
    listed = cli("firmware", "rollouts", "--component", "bmc", "--json", workspace=workspace).json
    assert [r["coverage"] for r in listed["rollouts"]] == [0.75, 0.25]
    assert "p1" in cli("firmware", "rollouts", "--component", "bmc", workspace=workspace).stdout


def test_a_plan_takes_the_fleets_own_rate_and_racks(workspace):
    options = ("firmware", "plan", "--cluster", "clear", "--candidate-mtbi", 3000)
    found = cli(*options, "--json", workspace=workspace).json
    assert found["baseline_mtbi"] == pytest.approx(200 * 8 * 90 * 24 / (160 + 40 * 3))
    assert sorted(r["name"] for w in found["waves"] for r in w["racks"]) == sorted(
        f"r{n}" for n in range(200)
    )
    assert cli(*options, workspace=workspace).stdout.startswith("Upgrade ")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--margin", "nan"], "--margin"),
        (["--margin", 10], "a fraction"),
        (["--throughput-margin", -1], "--throughput-margin"),
        (["--days", 0], "--days"),
        (["--boot-margin", 5], "--boot-margin"),
        (["--history-days", 0], "--history-days"),
        (["--max-age-hours", "inf"], "--max-age-hours"),
        (["--candidate", "1.1"], "there is 1.10, 1.9"),
        (["--candidate", "1.9"], "both 1.9"),
        (["--component", "x'; --"], "no component x'; --"),
        (["--cluster", "nowhere"], "no cluster"),
        (["--change", "scrubbing"], "--change alone"),
    ],
)
def test_a_bad_option_gets_one_sentence(workspace, options, words):
    refused = run(workspace, "bmc", *options, versions=("1.9", "1.10"))
    assert (refused.exit_code, refused.stdout) == (2, "")
    assert words in refused.errors[0]


def page(root, cluster):
    from fleetgauge.analytics import Scope
    from fleetgauge.app.dashboard.views.firmware import show
    from fleetgauge.warehouse import Warehouse

    with Warehouse.open(root) as warehouse:
        show(warehouse, Scope(cluster=cluster))


def test_the_page_shows_each_rollouts_action(workspace):
    app = AppTest.from_function(page, args=(str(workspace.root), "clear"), default_timeout=90).run()
    app.selectbox[0].set_value(next(o for o in app.selectbox[0].options if "same" in o)).run()
    assert (list(app.exception), app.warning[0].value[:6]) == ([], "**Hold")
    app.selectbox[0].set_value(next(o for o in app.selectbox[0].options if "bad" in o)).run()
    assert (list(app.exception), app.error[0].value[:11]) == ([], "**Roll back")


def test_an_empty_workspace_says_what_to_ingest(empty):
    app = AppTest.from_function(page, args=(str(empty.root), None), default_timeout=90).run()
    assert (list(app.exception), "Ingest a firmware" in app.info[0].value) == ([], True)
    assert "ingest a firmware table" in run(empty, "driver").errors[0]
    assert "ingest a firmware table" in cli("firmware", "rollouts", workspace=empty).stdout
    assert (
        "ingest an inventory"
        in cli("firmware", "plan", "--candidate-mtbi", 9, workspace=empty).errors[0]
    )
