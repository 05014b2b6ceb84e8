import re
import shutil
from datetime import date, timedelta
from html.parser import HTMLParser
from pathlib import Path

import pytest

from fleetgauge.ingest.quality.built_tables import run_suites
from fleetgauge.warehouse import Warehouse, Workspace
from tests.support import built, cli, take, write

pytestmark = pytest.mark.slow

MANUAL = (Path(__file__).parents[3] / "docs" / "checks.md").read_text()
FIRST = date(2005, 3, 1)
MARKUP = "<img src=x onerror=\"a('$b')\">&amp;"


def day(number):
    return FIRST + timedelta(number)


def fleet(workspace, folder, cluster, *, is_flawed):
    """Twenty days, long ago, on which two nodes are busy. From day 10 on, so are ten more."""
    nodes = [f"n{n},8,r1,h100" for n in range(18)] + ["late,8,r2,"] * is_flawed
    jobs = [f"a{d},{day(d)},{day(d + 1)},COMPLETED,16,n[0-1]" for d in range(20)]
    jobs += [f"b{d},{day(d)},{day(d + 1)},COMPLETED,80,n[2-11]" for d in range(10, 20)]
    faults = [f"n17,{day(3)},{day(4)},false"]
    hours = [(d, hour) for d in range(5 if is_flawed else 20) for hour in (1, 2)]
    samples = [f"{day(d)} 0{hour}:00,n0,DCGM_FI_DEV_GPU_TEMP,60,0" for d, hour in hours]
    if is_flawed:
        jobs.remove(f"b15,{day(15)},{day(16)},COMPLETED,80,n[2-11]")
        jobs.append(f"big,{day(1)} 01:00,{day(1)} 02:00,COMPLETED,80,n16")
        samples.append(f"{day(1)} 01:00,stranger,DCGM_FI_DEV_GPU_TEMP,60,0")
    tables = {
        "inventory": ["node,gpus,rack,platform", *nodes],
        "jobs": ["job_id,started_at,ended_at,state,gpus,nodes", *jobs],
        "faults": ["node,started_at,ended_at,planned", *faults],
        "telemetry": ["ts,node,metric,value,gpu", *samples],
    }
    paths = [write(folder / cluster / f"{n}.csv", "\n".join(rows)) for n, rows in tables.items()]
    take(workspace, *paths, cluster=cluster)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("suites")
    workspace = Workspace(folder / "workspace")
    fleet(workspace, folder, "sound", is_flawed=False)
    fleet(workspace, folder, "east", is_flawed=True)
    soon, later = date.today() + timedelta(9), date.today() + timedelta(10)
    for cluster, is_planned, gpus in (("typos", False, 2048), ("ahead", True, 8)):
        rows = f"node,started_at,ended_at,planned\na,{date.today() - timedelta(9)},,false\nb,{soon},{later},{is_planned}"
        path = write(folder / f"{cluster}.csv", rows)
        take(workspace, path, cluster=cluster, nodes=2, gpus_per_node=gpus)
    built(workspace).close()
    return workspace


def copied(workspace, tmp_path, **suites):
    shutil.copytree(workspace.root, tmp_path / "copy")
    for name, text in suites.items():
        write(tmp_path / "copy" / "checks" / f"{name}.toml", text)
    return Workspace(tmp_path / "copy")


def failures_of(workspace, data_docs=None):
    with Warehouse.open(workspace.root) as warehouse:
        return run_suites(warehouse, data_docs)


def suite(query, kind="column_values_to_be_between", rest='column = "n"\nmax_value = 1'):
    return f"query = '''{query}'''\n[[expectations]]\ntype = \"expect_{kind}\"\n{rest}\n"


def test_each_built_in_suite_finds_its_flaw_and_none_faults_a_sound_old_growing_fleet(site):
    found = {(f.cluster, f.suite, f.is_critical): f.message for f in failures_of(site)}
    expected = {
        # 16 GPUs busy, of the usual 96.
        ("east", "daily_volume", False): "day 2005-03-16, share_of_usual 0.17",
        ("east", "freshness", False): "records telemetry, last_day 2005-03-05, days_behind 16",
        ("east", "inventory_nulls", False): "field platform, node late, nodes 1, value null",
        ("east", "job_sizes", False): "job_id big, gpus_too_many 72",
        ("east", "node_keys", False): "records telemetry, node stranger, unknown_nodes 1",
        ("typos", "future_records", True): "typos.csv, line 3, days_ahead",
        ("typos", "node_sizes", True): "nodes 2, gpus 2",
    }
    assert found.keys() == expected.keys()
    assert {key: found[key] for key, text in expected.items() if text not in found[key]} == {}


def test_check_and_status_name_the_same_problems(site, tmp_path):
    workspace = copied(site, tmp_path, racks=re.search(r"```toml\n(.*?)```", MANUAL, re.S)[1])
    run = cli("check", workspace=workspace)
    lines = [line.strip() for line in run.stdout.splitlines()]
    problems = [line for line in lines if line.startswith("Problem: ")]
    assert (run.exit_code, lines[0]) == (
        1,
        f"{len(problems) - 1} problems in the data can skew the figures. The workspace's own suites show 1 problem.",
    )
    assert re.search("^Problem: .*", MANUAL, re.M)[0] in problems

    def named(cluster):
        notes = cli("status", "--json", "--cluster", cluster, workspace=workspace).json["notes"]
        return {note["note"] for note in notes if note["note"].startswith("suite:")}

    assert named("typos") == {"suite:future_records", "suite:node_sizes"}
    assert named("east") == {"suite:checks/racks.toml"}
    (workspace.root / "checks" / "racks.toml").unlink()
    assert named("east") == set()


@pytest.mark.parametrize(("severity", "exit_code"), [("critical", 1), ("warning", 0)])
def test_only_a_critical_expectation_fails_check(empty, tmp_path, severity, exit_code):
    rest = f'column = "n"\nmax_value = 1\nseverity = "{severity}"'
    workspace = copied(empty, tmp_path, own=suite("select 2 as n", rest=rest))
    run = cli("check", "--json", workspace=workspace)
    assert (run.exit_code, run.json["passed"]) == (exit_code, not exit_code)
    assert [(f["note"], f["fails_check"]) for f in run.json["findings"]] == [
        ("suite:checks/own.toml", bool(exit_code))
    ]


def test_refresh_fails_for_a_suite_though_its_sources_are_well(empty, tmp_path):
    workspace = copied(empty, tmp_path, own=suite("select count(*) as n from dim_nodes"))
    write(workspace.root / "nodes.csv", "node,gpus\na,8\nb,8")
    write(
        workspace.settings_file, '[[sources]]\nname = "n"\npath = "nodes.csv"\njudge_by = "nothing"'
    )
    run = cli("refresh", "--json", "--data-docs", tmp_path / "docs", workspace=workspace)
    assert (run.exit_code, run.json[0]["status"], len(run.errors)) == (1, "fresh", 1)
    assert "Found: n 2." in run.errors[0]
    assert "Found: n 2." in (tmp_path / "docs" / "index.html").read_text()


def test_every_type_can_pass_and_can_fail(empty, tmp_path):
    rows = "from (values (1, 1, 'a<', 1), (2, 2, 'a<', null), (3, 3, 'b', 4)) t(n, m, word, gap)"
    types = [
        ("column_values_to_be_between", 'column = "gap"\nmax_value = 4', 'column = "gap"\nmin_value = 1.5'),
        ("column_values_to_not_be_null", 'column = "gap"\nmostly = 0.6', 'column = "gap"'),
        ("column_values_to_be_unique", 'column = "n"', 'column = "word"'),
        ("column_values_to_be_in_set", 'column = "word"\nvalue_set = ["a<", "b"]', 'column = "n"\nvalue_set = [1, 2]'),
        ("column_values_to_not_be_in_set", 'column = "word"\nvalue_set = ["c"]', 'column = "word"\nvalue_set = ["a<"]'),
        ("column_pair_values_to_be_equal", 'column_A = "n"\ncolumn_B = "m"', 'column_A = "n"\ncolumn_B = "gap"'),
        ("column_mean_to_be_between", 'column = "n"\nmax_value = 2', 'column = "n"\nmax_value = 1.9'),
        ("column_sum_to_be_between", 'column = "n"\nmin_value = 6', 'column = "n"\nmin_value = 7'),
        ("table_row_count_to_be_between", "min_value = 3", "max_value = 0"),
    ]  # fmt: skip
    text = f"query = '''{rows}'''\n" + "".join(
        f'[[expectations]]\ntype = "expect_{kind}"\nmessage = "{kind} {verdict}"\n{rest}\n'
        for kind, good, bad in types
        for verdict, rest in (("passes", good), ("fails", bad))
    )
    workspace = copied(empty, tmp_path, all=text, no_rows=suite("select 2 as n where false"))
    assert [f.message.split(". Found")[0] for f in failures_of(workspace, tmp_path / "docs")] == [
        f"checks/all.toml: {kind} fails" for kind, _, _ in types
    ]


def test_a_bad_suite_is_named_with_its_cause_and_stops_no_other(empty, tmp_path):
    bad = {
        "syntax": ("query = select", "it is not valid TOML"),
        "typo": (suite("select 1 as n", "column_values_to_be_nice"), "line 2: expectations.0 is wrong: there is no type"),
        "python": (suite("select 1 as n") + 'row_condition = "n > 0"', "no setting expectations.0.row_condition"),
        "unbounded": (suite("select 1 as n", rest='column = "n"'), "needs min_value or max_value"),
        "column": (suite("select 1 as m"), "its query gives no column n, only m"),
        "text": (suite("select 'a' as n"), "n has bounds, but is no number"),
        "table": (suite("from nowhere"), "nowhere does not exist"),
        "writes": (suite("drop table dim_nodes"), "read-only"),
        "file": (suite(f"from read_text('{__file__}')"), "disabled"),
        "long": (suite("from range(100001) t(n)"), "over 100,000 rows"),
        "z_sound": (suite("select 2 as n"), "Found: n 2."),
    }  # fmt: skip
    workspace = copied(empty, tmp_path, **{name: text for name, (text, _) in bad.items()})
    write(workspace.root / "checks" / "theirs.json", "{}")
    causes = {f"checks/{name}.toml": cause for name, (_, cause) in bad.items()}
    causes["checks/theirs.json"] = "a suite is a .toml file"
    found = {f.suite: f.message for f in failures_of(workspace) if f.is_critical}
    assert found.keys() == causes.keys()
    assert [m for name, m in found.items() if not m.startswith(name) or causes[name] not in m] == []


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.addresses, self.text = set(), [], ""
        self.feed(path.read_text())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.addresses += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def test_data_docs_keep_text_as_text_and_load_nothing(empty, tmp_path):
    cell, column = MARKUP.replace("'", "''"), MARKUP.replace('"', '""')
    rest = (
        f"column = '''{MARKUP}'''\nvalue_set = ['''set {MARKUP}''']\nmessage = '''say {MARKUP}'''"
    )
    own = suite(f"select 'cell {cell}' as \"{column}\" ", "column_values_to_be_in_set", rest)
    failures_of(copied(empty, tmp_path, **{"<script>": own}), tmp_path / "docs")
    page = Page(tmp_path / "docs" / "index.html")
    assert page.tags & {"img", "script", "link", "iframe"} == set()
    assert [address for address in page.addresses if not address.startswith("#")] == []
    assert [word for word in ("cell", "set", "say") if f"{word} {MARKUP}" not in page.text] == []
    assert "values must belong to this set" in page.text
