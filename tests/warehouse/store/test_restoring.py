"""Nothing stored is deleted by surprise, and what is damaged is named and can be mended."""

import json
import subprocess
import sys
import tempfile
from datetime import timedelta

import pytest

from fleetgauge.warehouse import Workspace, WorkspaceError
from fleetgauge.warehouse.files.scratch import scratch_folder
from fleetgauge.warehouse.store import raw_store
from fleetgauge.warehouse.store.compaction import compact
from fleetgauge.warehouse.store.integrity import require_sound
from fleetgauge.warehouse.store.storing import tidy
from tests.support import cli, raw_rows, rejects, take, write
from tests.support.stops import states_during


@pytest.fixture
def add(workspace, tmp_path):
    """Ingests a file for each node, each with one row that is rejected."""
    write(workspace.settings_file, "[storage]\ncompact_after_files = 2")

    def add(nodes, into=workspace):
        text = "node,start,end\n{},2026-03-01,2026-03-02\nx,never,\n"
        paths = [write(tmp_path / "in" / f"{node}.csv", text.format(node)) for node in nodes]
        return take(into, *paths, max_reject_share=1)

    return add


def nodes(workspace):
    require_sound(workspace, every_file=True)
    return "".join(sorted(row["node"] for row in raw_rows(workspace, "faults")))


def stored(workspace):
    return {path.relative_to(workspace.root) for path in workspace.root.rglob("*.parquet")}


@pytest.mark.parametrize("is_merged", [False, True])
def test_forget_is_undone_without_the_file(workspace, add, tmp_path, is_merged):
    add("abc")
    if is_merged:
        compact(workspace)
    said = cli("forget", tmp_path / "in", "--no-build", workspace=workspace).stdout
    assert f"For 30 days, `fleetgauge restore {tmp_path / 'in'}`" in said
    (tmp_path / "in" / "b.csv").unlink()
    add("d")
    assert (nodes(workspace), len(cli("restore", "--json", workspace=workspace).json)) == ("d", 3)
    assert cli("restore", "b.csv", "--no-build", workspace=workspace).exit_code == 0
    assert (nodes(workspace), len(rejects(workspace))) == ("bd", 2)
    add("a")
    raw_store.restore(workspace, str(tmp_path / "in"))
    assert (nodes(workspace), list(workspace.root.glob("forgotten/*/*/*"))) == ("abcd", [])
    with pytest.raises(WorkspaceError, match="not among the forgotten"):
        raw_store.restore(workspace, "b.csv")


@pytest.mark.parametrize(("days", "files"), [(29, 2), (31, 1)])
def test_a_forgotten_file_is_deleted_after_its_time(workspace, add, days, files):
    add("a")
    raw_store.forget(workspace, "a.csv")
    manifest = json.loads(workspace.manifest_file.read_text())
    manifest["forgotten"][0]["at"] = str(workspace.manifest().forgotten[0].at - timedelta(days))
    write(workspace.manifest_file, json.dumps(manifest))
    add("b")
    assert len(stored(workspace)) == files


@pytest.mark.slow
def test_forgetting_and_restoring_stopped_at_any_step(workspace, add, tmp_path):
    add("ab")
    compact(workspace)

    def both():
        raw_store.forget(workspace, "a.csv")
        raw_store.restore(workspace, "a.csv")

    for state in states_during(workspace, tmp_path, both):
        assert nodes(state) in ("ab", "b")
        with state.lock():
            tidy(state)
        if state.manifest().forgotten:
            raw_store.restore(state, "a.csv")
        assert (nodes(state), len(rejects(state))) == ("ab", 2)
        assert len(stored(state)) == len({s.parts[0].file for s in state.sources()})


@pytest.mark.parametrize("is_merged", [False, True])
def test_newer_files_outlive_an_older_manifest(workspace, add, tmp_path, is_merged):
    add("a")
    older = workspace.manifest_file.read_bytes()
    add("bc")
    if is_merged:
        compact(workspace)
    before = stored(workspace)
    workspace.manifest_file.write_bytes(older)
    add("c")
    run = cli(
        "ingest",
        write(tmp_path / "d.csv", "node,start\nd,2026-03-01"),
        "--no-build",
        workspace=workspace,
    )
    assert "fleetgauge restore --manifest" in run.stderr
    assert before <= stored(workspace)
    assert cli("restore", "--manifest", "--no-build", workspace=workspace).exit_code == 0
    assert (nodes(workspace), cli("sources", workspace=workspace).stderr) == ("abcd", "")
    assert len(list(workspace.root.glob("manifest-copies/*"))) == 1


def test_newer_files_with_no_record_of_them_are_kept_too(workspace, add):
    add("a")
    older = workspace.manifest_file.read_bytes()
    add("b")
    workspace.manifest_file.write_bytes(older)
    next(workspace.root.glob("manifest-copies/*")).unlink()
    add("c")
    assert len(stored(workspace)) == 3
    assert "ingest their files again" in cli("sources", workspace=workspace).stderr
    add("b")
    assert (nodes(workspace), cli("sources", workspace=workspace).stderr) == ("abc", "")


@pytest.mark.parametrize("harm", [lambda path: path.write_text("{"), lambda path: path.unlink()])
def test_a_lost_manifest_comes_back_from_its_copy(workspace, add, harm):
    add("ab")
    harm(workspace.manifest_file)
    assert "fleetgauge restore --manifest" in cli("sources", workspace=workspace).errors[0]
    assert cli("restore", "--manifest", "--no-build", workspace=workspace).exit_code == 0
    assert nodes(workspace) == "ab"


@pytest.mark.parametrize("is_merged", [False, True])
@pytest.mark.parametrize(
    "harm",
    [lambda data: data[:100], lambda data: data.replace(b"\x01\0\0\0a", b"\x01\0\0\0z")],
    ids=["cut", "one letter"],
)
def test_a_damaged_file_is_named_and_mended(workspace, add, harm, is_merged):
    add("ab")
    if is_merged:
        compact(workspace)
    path = workspace.root / workspace.sources()[0].parts[0].file
    path.write_bytes(harm(path.read_bytes()))
    compact(workspace)
    (error,) = cli("build", workspace=workspace).errors
    assert ("a.csv" in error, f"damaged ({path})" in error) == (True, True)
    assert add("a").status == "replaced"
    assert add("b").status == ("replaced" if is_merged else "unchanged")
    assert nodes(workspace) == "ab"


def test_a_damaged_file_with_no_checksum_is_found_too(workspace, add):
    add("a")
    manifest = json.loads(workspace.manifest_file.read_text())
    part = manifest["sources"][0]["parts"][0]
    del part["crc32"]
    write(workspace.manifest_file, json.dumps(manifest))
    assert add("a").status == "unchanged"
    write(workspace.root / part["file"], "PAR1")
    assert (add("a").status, nodes(workspace)) == ("replaced", "a")


KILLED = """
import os, sys
from fleetgauge.ingest import ingest
from fleetgauge.ingest.pipeline import gate
from fleetgauge.warehouse import Workspace
gate.judge = lambda *_: os.kill(os.getpid(), 9)
ingest(Workspace(sys.argv[1]), sys.argv[2:])
"""


def test_the_scratch_of_a_killed_first_ingest_goes_with_the_next(add, tmp_path, monkeypatch):
    (temporary := tmp_path / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    path, fresh = write(tmp_path / "a.csv", "node,gpus\na,8"), Workspace(tmp_path / "fresh")
    subprocess.run([sys.executable, "-c", KILLED, fresh.root, path], check=False)
    assert len(list(temporary.glob("*/*.parquet"))) == 1
    with scratch_folder() as in_use:
        add("a", fresh)
        assert list(temporary.iterdir()) == [in_use]


def test_a_path_that_duckdb_cannot_write_to_is_refused_plainly(tmp_path):
    workspace = Workspace(tmp_path / "really?" / "workspace")
    run = cli("ingest", write(tmp_path / "a.csv", "node,gpus\na,8"), workspace=workspace)
    assert ("has a ? in it" in run.errors[0], workspace.root.parent.exists()) == (True, False)
