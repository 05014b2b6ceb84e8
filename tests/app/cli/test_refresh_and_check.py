import os
from datetime import UTC, datetime, timedelta

import pytest

from fleetgauge.ingest import refresh_feeds
from fleetgauge.warehouse import DataError, Workspace
from fleetgauge.warehouse.workspace.feeds import feed_problems
from tests.support import cli, write

pytestmark = pytest.mark.slow

NOW = datetime.now(UTC).replace(microsecond=0)
SETTINGS = """
    [[sources]]
    name = "gone"
    path = "../exports/nothing-*.csv"

    [[sources]]
    name = "jobs"
    path = "../exports/jobs-*.csv"
    cluster = "east"
    map = {gpus = "cards"}

    [[sources]]
    name = "tickets"
    path = "../exports/faults.csv"

    [[sources]]
    name = "racks"
    path = "../exports/inventory"
    judge_by = "nothing"
"""


def ago(**span):
    return (NOW - timedelta(**span)).isoformat()


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    header = "job_id,started_at,ended_at,state,cards,nodes\n"
    write(folder / "exports/jobs-1.csv", f"{header}1,{ago(days=9)},{ago(days=8)},NODE_FAIL,8,a")
    write(folder / "exports/jobs-2.csv", f"{header}2,{ago(hours=2)},{ago(hours=1)},FAILED,8,a")
    write(folder / "exports/faults.csv", f"node,started_at,ended_at\na,{ago(days=8)},{ago(days=7)}")
    write(folder / "exports/inventory/all.csv", "node,gpus\na,8")
    workspace = Workspace(folder / "workspace")
    workspace.create()
    write(workspace.settings_file, SETTINGS)
    return workspace, cli("refresh", "--json", workspace=workspace)


def test_refresh_goes_on_past_a_failure_and_fails_for_a_stale_source(site):
    _, run = site
    assert {feed["source"]: feed["status"] for feed in run.json} == {
        "gone": "failed",
        "jobs": "fresh",
        "tickets": "stale",
        "racks": "fresh",
    }
    assert (run.exit_code, len(run.errors)) == (1, 2)


def test_a_dead_feed_is_named_beside_the_figures(site):
    run = cli("status", "--json", workspace=site[0])
    assert (run.json["clusters"], run.json["interruptions"]) == (["east"], 1)
    assert "The source tickets failed its last refresh" in run.stderr


def test_check_gives_freshness_gaps_and_what_to_export(site):
    run = cli("check", "--json", workspace=site[0])
    assert (run.exit_code, run.json["passed"]) == (1, False)
    assert {f["note"] for f in run.json["findings"] if f["fails_check"]} == {
        "dead_feed:gone",
        "dead_feed:tickets",
    }
    (jobs,) = (source for source in run.json["sources"] if source["format"] == "jobs")
    days_between = ((NOW - timedelta(hours=2)).date() - (NOW - timedelta(days=9)).date()).days - 1
    assert (jobs["files"], jobs["longest_gap_days"], jobs["age_hours"] >= 2) == (
        2,
        days_between,
        True,
    )
    answerable = [question["answerable"] for question in run.json["questions"]]
    assert (answerable[:5], any(answerable[5:])) == ([True, True, False, True, False], False)
    assert "Ingest each node's kernel log" in cli("check", workspace=site[0]).stdout


def test_check_passes_on_the_real_trace(trace):
    run = cli("check", workspace=trace)
    assert (run.exit_code, run.stdout.splitlines()[0]) == (
        0,
        "Nothing was found that makes a figure wrong.",
    )


def one_feed(workspace, settings, rows):
    workspace.create()
    write(workspace.settings_file, f'[[sources]]\nname = "log"\npath = "log.csv"\n{settings}')
    return write(
        workspace.root / "log.csv", "occurred_at,cause\n" + "".join(f"{at},x\n" for at in rows)
    )


def test_a_feed_that_comes_back_is_no_longer_reported(workspace):
    one_feed(workspace, "", [ago(hours=25)])
    refresh_feeds(workspace)
    assert list(feed_problems(workspace)) == ["log"]
    one_feed(workspace, "", [ago(hours=25), ago(hours=23)])
    refresh_feeds(workspace)
    assert feed_problems(workspace) == {}


def test_a_record_from_the_future_does_not_keep_a_feed_alive(workspace):
    path = one_feed(workspace, "", [ago(days=-900)])
    os.utime(path, (0, (NOW - timedelta(days=3)).timestamp()))
    assert "stale" in refresh_feeds(workspace)[0].problem


def test_a_quiet_table_can_be_judged_by_its_file(workspace):
    one_feed(workspace, 'judge_by = "file"', [ago(days=30)])
    assert refresh_feeds(workspace)[0].problem is None
    assert "stale" in refresh_feeds(workspace, now=NOW + timedelta(days=2))[0].problem


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ('zone = "UTC"', "has no setting zone"),
        ('nodes = "many"', "nodes of the source log is wrong"),
        ('timezone = "Mars"', "no time zone"),
    ],
)
def test_a_wrong_option_fails_its_source(workspace, setting, cause):
    one_feed(workspace, setting, [ago(hours=1)])
    assert cause in refresh_feeds(workspace)[0].error


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("", r"lists no \[\[sources"),
        (
            '[[sources]]\nname = "a"\npath = "x"\n[[sources]]\nname = "b"\npull = "prometheus"',
            "line 4: url of source 2 is wrong",
        ),
        ('[[sources]]\nname = "a"\npull = "pbs"', "pull is slurm or prometheus"),
        ('[[sources]]\nname = "a"\npath = "x"\n' * 2, "two sources have the same name"),
    ],
)
def test_sources_that_make_no_sense(workspace, settings, cause):
    workspace.create()
    write(workspace.settings_file, settings)
    with pytest.raises(DataError, match=cause):
        refresh_feeds(workspace)
