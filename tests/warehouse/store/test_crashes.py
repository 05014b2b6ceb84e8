"""A kill, a full disk or a second process loses and doubles nothing."""

import errno
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from itertools import count

import duckdb
import pytest

from fleetgauge.ingest import raw_schemas
from fleetgauge.warehouse import BuildError, Warehouse, Workspace
from fleetgauge.warehouse.build import building
from fleetgauge.warehouse.store import raw_store
from tests.support import COMMAND, built, cli, raw_rows, rejects, snapshot, take, values, write
from tests.support.stops import before_each_change, states_during

pytestmark = pytest.mark.slow


def faults_file(path, *nodes):
    rows = "".join(f"{node},2026-03-01,2026-03-02\n" for node in nodes)
    return write(path, f"node,started_at,ended_at\n{rows}")


def nodes_in(workspace):
    return sorted(row["node"] for row in raw_rows(workspace, "faults"))


def faults_built(workspace):
    with Warehouse.open(workspace.root) as warehouse:
        return values(warehouse, "select count(*) from fct_faults")[0][0]


@pytest.fixture(scope="module")
def with_one_fault(tmp_path_factory):
    folder = tmp_path_factory.mktemp("one")
    workspace = Workspace(folder / "workspace")
    take(workspace, faults_file(folder / "a.csv", "a"))
    built(workspace).close()
    return workspace


@pytest.fixture
def workspace(with_one_fault, tmp_path):
    return Workspace(shutil.copytree(with_one_fault.root, tmp_path / "workspace"))


def test_an_ingest_stopped_at_any_step(workspace, tmp_path):
    paths = [faults_file(tmp_path / "b.csv", "b", "n/a"), faults_file(tmp_path / "c.csv", "c")]
    states = states_during(workspace, tmp_path, lambda: take(workspace, *paths, max_reject_share=1))
    assert {tuple(nodes_in(state)) for state in states} == {("a",), ("a", "b", "c")}
    for state in states:
        take(state, *paths, max_reject_share=1)
        assert (nodes_in(state), len(rejects(state))) == (["a", "b", "c"], 1)
        assert len(list(state.root.glob("raw/*/*"))) == 3


def test_a_first_ingest_stopped_at_any_step(tmp_path):
    path, fresh = faults_file(tmp_path / "a.csv", "a"), Workspace(tmp_path / "fresh")
    fresh.root.mkdir()
    for state in states_during(fresh, tmp_path, lambda: take(fresh, path)):
        take(state, path)
        assert nodes_in(state) == ["a"]


def test_a_forget_stopped_at_any_step(workspace, tmp_path):
    states = states_during(workspace, tmp_path, lambda: raw_store.forget(workspace, "a.csv"))
    assert {tuple(nodes_in(state)) for state in states} == {("a",), ()}


def test_a_build_stopped_at_any_step(workspace, tmp_path):
    take(workspace, faults_file(tmp_path / "b.csv", "b"))
    states = states_during(workspace, tmp_path, lambda: built(workspace).close())
    counts = [faults_built(state) for state in states]
    assert (counts == sorted(counts), set(counts)) == (True, {1, 2})
    just_before_the_rename = states[counts.index(2) - 1]
    built(just_before_the_rename).close()
    assert faults_built(just_before_the_rename) == 2


def test_kill_9_in_the_middle_of_a_build_while_a_reader_holds_the_file(workspace, tmp_path):
    path = faults_file(tmp_path / "b.csv", "b")
    with duckdb.connect(workspace.database_file, read_only=True) as reader:
        with subprocess.Popen([COMMAND, "ingest", path, "--workspace", workspace.root]) as process:
            while not _has_run_models(workspace):
                assert process.poll() is None
                time.sleep(0.05)
            process.kill()
        assert (process.returncode, faults_built(workspace)) == (-signal.SIGKILL, 1)
        subprocess.run([COMMAND, "ingest", path, "--workspace", workspace.root], check=True)
        assert reader.execute("select count(*) from fct_faults").fetchall() == [(1,)]
    assert (nodes_in(workspace), faults_built(workspace)) == (["a", "b"], 2)


def _has_run_models(workspace):
    with suppress(FileNotFoundError):
        return b"stg_raw_faults" in (workspace.scratch_folder / "draft.duckdb.wal").read_bytes()


def test_two_ingests_at_once_both_land(tmp_path):
    fresh = Workspace(tmp_path / "fresh")
    commands = [
        [
            COMMAND,
            "ingest",
            faults_file(tmp_path / f"{n}.csv", n),
            "--no-build",
            "--workspace",
            fresh.root,
        ]
        for n in "ab"
    ]
    processes = [subprocess.Popen(command) for command in commands]
    assert [process.wait() for process in processes] == [0, 0]
    assert nodes_in(fresh) == ["a", "b"]


def test_the_disk_fills_at_any_write_of_an_ingest(workspace, tmp_path):
    path = faults_file(tmp_path / "b.csv", "b")
    before = snapshot(workspace.root)
    for writes_that_fit in count():
        writes = count()

        def fill(event, file, writes=writes, limit=writes_that_fit):
            if event == "open" and file.startswith(str(workspace.root)) and next(writes) >= limit:
                raise OSError(errno.ENOSPC, "No space left on device", file)

        with before_each_change(fill):
            run = cli("ingest", path, "--no-build", workspace=workspace)
        if run.exit_code == 0:
            break
        assert "free some space" in run.errors[0]
        assert snapshot(workspace.root) == before
    assert (writes_that_fit >= 3, nodes_in(workspace)) == (True, ["a", "b"])


ON_A_SMALL_DISK = """
import os, shutil, sys
from fleetgauge.warehouse import Workspace
from tests.support import cli

disk, original, path = sys.argv[1:]
workspace = Workspace(shutil.copytree(original, disk + "/workspace"))
for free_kib in (0, 12, 40, 300, 3000):
    with open(disk + "/filler", "wb") as filler:
        os.posix_fallocate(filler.fileno(), 0, shutil.disk_usage(disk).free - free_kib * 1024)
    run = cli("ingest", path, workspace=workspace)
    assert run.exit_code == 1 and "space" in run.errors[0] and "Traceback" not in run.stderr, run
    assert cli("status", "--json", workspace=workspace).json["faults"] == 1
    os.remove(disk + "/filler")
assert cli("ingest", path, workspace=workspace).exit_code == 0
print(cli("status", "--json", workspace=workspace).json["faults"])
"""


def test_a_disk_that_is_really_full(workspace, tmp_path, pytestconfig):
    (disk := tmp_path / "disk").mkdir()
    mount = [
        "unshare",
        "-rm",
        "sh",
        "-c",
        'mount -t tmpfs -o size=200m none "$0" && exec "$@"',
        disk,
    ]
    if not shutil.which("unshare") or subprocess.run([*mount, "true"], check=False).returncode:
        pytest.skip("needs a private mount namespace")
    path = faults_file(tmp_path / "b.csv", *(f"n{number}" for number in range(500)))
    command = [*mount, sys.executable, "-c", ON_A_SMALL_DISK, disk, workspace.root, path]
    run = subprocess.run(
        command, capture_output=True, text=True, cwd=pytestconfig.rootpath, check=False
    )
    assert (run.stdout, run.stderr) == ("501\n", ""), run.stderr


@pytest.mark.parametrize("full_refresh", [False, True], ids=["replayed", "dbt"])
def test_a_build_whose_tests_fail_is_not_published(workspace, monkeypatch, full_refresh):
    write(workspace.catalogues_folder / "classes.csv", "failure_class,owner\ngrid,facility")
    register_inputs = building.register_inputs

    def with_a_class_twice(db, *arguments):
        register_inputs(db, *arguments)
        db.execute("insert into raw.class_catalogue values ('hbm', 'vendor'), ('hbm', 'operator')")

    monkeypatch.setattr(building, "register_inputs", with_a_class_twice)
    before = workspace.database_file.read_bytes()
    failure = r"untouched: grain_int_failure_classes\w+: Got 1 result, configured to fail if != 0"
    with pytest.raises(BuildError, match=failure):
        building.build(workspace, raw_schemas(), full_refresh=full_refresh)
    assert workspace.database_file.read_bytes() == before


def test_a_large_build_is_published_without_a_copy(workspace, tmp_path, monkeypatch):
    monkeypatch.setattr(building, "_COPIED_UP_TO_BYTES", 0)
    take(workspace, faults_file(tmp_path / "b.csv", "b"))
    with built(workspace) as warehouse:
        assert values(warehouse, "select sum(faults) from fault_counts()") == [(2,)]
        schemas = "select schema_name from duckdb_schemas() where database_name = 'warehouse'"
        assert warehouse.rows(schemas) == [{"schema_name": "main"}]


def test_a_missing_raw_file_stops_the_build_rather_than_shrink_the_data(workspace):
    next(workspace.root.glob("raw/faults/*")).unlink()
    run = cli("build", "--full-refresh", workspace=workspace)
    assert (run.exit_code, faults_built(workspace)) == (1, 1)
    assert "a.csv are missing" in run.errors[0]
