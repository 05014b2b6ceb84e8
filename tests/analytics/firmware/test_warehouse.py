"""Rollouts from files to commands, in one build with a cluster per case."""

from collections import Counter
from datetime import UTC, date, datetime, timedelta

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from benchmarks import firmware as benchmark
from fleetgauge.analytics import Scope, firmware
from fleetgauge.analytics.firmware import Subject
from fleetgauge.analytics.firmware.estimator import Estimator
from fleetgauge.analytics.firmware.strata import load_strata
from fleetgauge.warehouse import Warehouse, Workspace
from tests.support import built, cli, take, values, write

START = datetime(2025, 4, 1)
HEADERS = {
    "inventory": "cluster,node,gpus,platform,rack,pod,switch",
    "faults": "cluster,node,rack,started_at,ended_at,failure_class",
    "firmware": "cluster,node,component,version,started_at,installed_at",
    "changes": "cluster,name,started_at,nodes",
    "repairs": "cluster,node,part,repaired_at",
    "jobs": "cluster,job_id,name,started_at,ended_at,state,gpus,nodes",
    "training_events": "cluster,job_id,event,step,started_at,ended_at",
}
SIMULATED = {
    "alike": benchmark.simulate(benchmark.Scenario(72 * 40, "worst", 1), np.random.default_rng(3)),
    "unlike": benchmark.simulate(
        benchmark.Scenario(72 * 60, "worst", 2, rack_variance=1), np.random.default_rng(4)
    ),
}


def at(day, hours=0):
    return START + timedelta(days=int(day), hours=hours)


def simulated_rows(cluster, rollout):
    for node in range(rollout.racks * 18):
        yield "inventory", cluster, f"{cluster}{node}", 4, "gb200", f"r{node // 18}", "", ""
        yield "firmware", cluster, f"{cluster}{node}", cluster, "1", "", at(-200)
        day = rollout.upgraded_on[node // 18]
        yield "firmware", cluster, f"{cluster}{node}", cluster, "2", "", at(day)
    for number, (node, day) in enumerate(zip(rollout.node, rollout.day, strict=True)):
        time = at(day, 1) + timedelta(seconds=30 * number)
        yield "faults", cluster, f"{cluster}{node}", "", time, time, "gpu"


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
    """Each node fails once in 10 days, and three times as often on `bad`. Odd nodes get `same`."""
    for n in range(200):
        node = f"c{n}"
        yield "inventory", "clear", node, 8, "h100", f"r{n}", "", ""
        for component, is_upgraded in (("same", n % 2), ("bad", n % 10 < 2), ("twin", n % 10 < 2)):
            yield "firmware", "clear", node, component, "1", "", at(-200)
            if is_upgraded:
                yield "firmware", "clear", node, component, "2", "", at(0)
        for day in range(n // 20 - 30, 90, 10):
            for hour in (1, 5, 9) if day >= 0 and n % 10 < 2 else (1,):
                yield (
                    "faults",
                    "clear",
                    node,
                    "",
                    at(day, hour),
                    at(day, hour),
                    "hbm" if hour > 1 else "gpu",
                )


def mended_rows():
    """Nodes fail on days 20 and 28. `prompt` comes two days after one, and `late` after both."""
    for n in range(40):
        yield "inventory", "mended", f"m{n}", 8, "h100", f"r{n}", "", ""
        for day in (20, 28):
            yield "faults", "mended", f"m{n}", "", at(day), at(day, 1), "gpu"
        for component, day in (("prompt", 22), ("late", 30)):
            yield "firmware", "mended", f"m{n}", component, "1", "", at(-50)
            if n < 20:
                yield "firmware", "mended", f"m{n}", component, "2", "", at(day if n else 0)


def job_rows():
    """Steps take 10 s on the baseline and 11 s on the candidate, j1 and j2."""
    for n in range(1, 5):
        yield "inventory", "busy", f"j{n}", 8, "h100", "", "", ""
        yield "firmware", "busy", f"j{n}", "driver", "570", "", at(-50)
    yield from (("firmware", "busy", f"j{n}", "driver", "580", "", at(0)) for n in (1, 2))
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
    rows = [*small_rows(), *clear_rows(), *mended_rows(), *job_rows()]
    rows += [row for case in SIMULATED.items() for row in simulated_rows(*case)]
    for table, header in HEADERS.items():
        lines = [",".join(map(str, row[1:])) for row in rows if row[0] == table]
        window = {"start_date": at(-90).date(), "as_of": at(90)} if table == "faults" else {}
        take(workspace, write(folder / f"{table}.csv", "\n".join([header, *lines])), **window)
    built(workspace).close()
    return workspace


@pytest.fixture(scope="module")
def warehouse(workspace):
    with Warehouse.open(workspace.root) as opened:
        yield opened


def run(workspace, component, *options, versions=("1", "2")):
    subject = ("--component", component, "--baseline", versions[0], "--candidate", versions[1])
    return cli("firmware", "compare", *subject, *options, workspace=workspace)


def cells(exposure, events, first_day=0):
    """What is in each stratum on each day that has both versions, whatever the strata are called."""
    totals = {}
    columns = exposure.day, exposure.stratum, exposure.is_candidate, exposure.gpu_hours, events
    for day, stratum, is_candidate, hours, count in zip(*columns, strict=True):
        cell = totals.setdefault((day + first_day, stratum), np.zeros((2, 2)))
        cell[int(is_candidate)] += hours, count
    return Counter((day, *c.round(6).ravel()) for (day, _), c in totals.items() if c[:, 0].all())


@pytest.mark.parametrize(("cluster", "by_rack"), [("alike", False), ("unlike", True)])
def test_the_warehouse_gives_the_strata_that_the_benchmark_works_out(warehouse, cluster, by_rack):
    rollout = SIMULATED[cluster]
    exposure, events = benchmark.tabulate(rollout, benchmark.strata_of(rollout))
    strata = load_strata(warehouse, Subject(cluster, "1", "2"), Scope(), 90)
    first_day = (strata.first_day - START.date()).days
    assert ("rack_faults" in strata.stratified_by) == by_rack
    assert len(cells(exposure, events)) > 30
    assert cells(strata.exposure, strata.events("incidents"), first_day) == cells(exposure, events)

    looks = Estimator(exposure).looks(events)
    found = firmware.rate_ratio(warehouse, Subject(cluster, "1", "2"))
    expected = [series[-1] for series in (looks.evidence.ratio, *looks.limits())]
    assert [found.rate_ratio, found.low, found.high or np.inf] == pytest.approx(expected)


def test_hours_and_incidents_follow_each_nodes_version(warehouse):
    found = firmware.compare(warehouse, Subject("BMC", "1.9", "1.10"))
    # s1 from 11:00 on day 0, less 6 and 1 hours down; s2 from 12:00 to day 80, less 1 and 4.
    assert found.overall.candidate_gpu_hours == 8 * ((90 * 24 - 11 - 7) + (80 * 24 - 12 - 5))
    # s3 and s4 less 3, 1 and 1 hours down; s1 and s2 until 10:00; s2 again from day 81.
    assert found.overall.baseline_gpu_hours == 8 * (2 * 90 * 24 - 5 + 2 * 10 + 9 * 24)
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
    # s3 and s4, less 5 hours down. s1 had a fault before, so s2 is their only like, and is down on day 80.
    assert (found.candidate_gpu_hours, found.candidate_events) == (8 * (2 * 79 * 24 - 5), 1.5)


def test_a_change_is_compared_like_a_version(warehouse, workspace):
    found = cli("firmware", "compare", "--change", "SCRUBBING", "--json", workspace=workspace).json
    # s3 and s4 from day 10, until their only like, s2, has the change too.
    assert found["candidate_gpu_hours"] == 8 * (2 * 30 * 24 - 5)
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
    assert (found.action, found.overall.verdict) == ("hold", "undecided")
    assert (found.overall.rate_ratio, found.gpu_hours_needed, found.looks) == (None, None, [])
    assert "never ran side by side" in found.reason


def test_a_harmful_release_is_rolled_back_and_its_class_named(workspace):
    found = run(workspace, "bad", "--json").json
    assert (found["verdict"], found["action"]) == ("worse", "roll_back")
    assert found["rate_ratio"] == pytest.approx(3)
    assert found["low"] < 3 < found["high"]
    assert {n: r["verdict"] for n, r in found["by_class"].items()} == {
        "gpu": "undecided",
        "hbm": "worse",
    }
    # 40 nodes: 27 faults each in the 90 days after, and 3 in the 90 before.
    assert found["naive"]["rate_ratio"] == pytest.approx(9)
    assert "changed_together:twin" in [note["note"] for note in found["notes"]]
    assert found["replacements"] is None


def test_upgrades_that_follow_faults_are_doubted_but_a_worst_first_order_is_not(warehouse):
    prompt, late = (
        {n.note: n.message for n in firmware.compare(warehouse, Subject(name, "1", "2")).notes}
        for name in ("prompt", "late")
    )
    assert prompt["upgraded_after_faults"].startswith(
        "19 nodes had a fault in the week before their upgrade, against 0 a week earlier."
    )
    assert "upgraded_after_faults" not in late


def test_the_gate_has_a_code_for_each_action_and_for_stale_data(workspace):
    then = ("--gate", "--to", at(90).date())
    assert run(workspace, "same", *then, "--margin", 0.9).exit_code == 0
    assert run(workspace, "same", *then).exit_code == 3
    assert run(workspace, "bad", *then).exit_code == 4
    stale = run(workspace, "same", "--gate", "--margin", 0.9)
    assert (stale.exit_code, stale.stdout[:6]) == (5, "Stale:")
    assert run(workspace, "bad").exit_code == 0


def test_age_counts_from_the_end_of_the_records(warehouse):
    found = firmware.compare(warehouse, Subject("same", "1", "2"))
    assert firmware.staleness(warehouse, found, 48, now=at(92).replace(tzinfo=UTC)) is None
    assert "49 hours" in firmware.staleness(warehouse, found, 48, now=at(92, 1).replace(tzinfo=UTC))


def test_a_hold_says_what_is_still_needed(warehouse):
    found = firmware.compare(warehouse, Subject("same", "1", "2"))
    assert (found.action, found.overall.rate_ratio) == ("hold", pytest.approx(1))
    assert found.days_needed == np.ceil(found.gpu_hours_needed / (200 * 8 * 24))


def test_an_earlier_look_is_what_that_day_would_have_shown(warehouse):
    subject = Subject("bad", "1", "2")
    (look,) = [k for k in firmware.compare(warehouse, subject).looks if k.day == at(19).date()]
    then = firmware.rate_ratio(warehouse, subject, Scope(to_day=at(20).date()))
    assert (look.rate_ratio, look.low, look.high) == pytest.approx(
        (then.rate_ratio, then.low, then.high)
    )


def test_with_jobs_the_hours_are_allocated_and_slower_steps_roll_back(warehouse):
    found = firmware.compare(warehouse, Subject("driver", "570", "580"))
    assert (found.basis, found.overall.candidate_gpu_hours) == ("allocated", 4 * 160 + 80)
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
    assert found["baseline_mtbi"] == pytest.approx(200 * 8 * 90 * 24 / (160 * 9 + 40 * 27))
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
