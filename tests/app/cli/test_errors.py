"""Each mistake gets one sentence, the right exit code, and changes nothing."""

import gzip
import random
import socket

import pytest

from tests.support import cli, snapshot, take, write

BAD_FILES = {
    "missing": (None, "there is no such file"),
    "empty": (b"", "the file is empty"),
    "blank": (b"\xef\xbb\xbf \r\n\n", "the file is empty"),
    "binary": (random.Random(0).randbytes(4000), "it is a binary file"),
    "zeros": (bytes(4000), "it is a binary file"),
    "unknown": (b"Dear all,\nthe node is back.\n", "its format is unknown"),
    "unknown json": (b'{"colour": "red"}', "its format is unknown"),
    "missing column": (b"job_id,started_at,state\n1,2026-03-01,RUNNING\n", "lacks the column gpus"),
    "cut gzip": (gzip.compress(b"node,gpus\na,8\n" * 99)[:-9], "can't be decompressed"),
    "cut parquet": (b"PAR1" + bytes(99), "damaged or cut short"),
    "cut xlsx": (b"PK\x03\x04" + bytes(99), "damaged workbook"),
}


@pytest.mark.parametrize("is_first", [True, False])
@pytest.mark.parametrize("kind", BAD_FILES)
def test_a_bad_file(workspace, tmp_path, kind, is_first):
    content, cause = BAD_FILES[kind]
    path = tmp_path / "export.csv"
    if content is not None:
        path.write_bytes(content)
    if not is_first:
        take(workspace, write(tmp_path / "inventory.csv", "node,gpus\na,8"))
    before = snapshot(tmp_path)
    run = cli("ingest", path, workspace=workspace)
    (sentence,) = (line for line in run.stderr.splitlines() if not line.endswith("..."))
    assert sentence.startswith(f"Error: {path}")
    assert cause in sentence
    assert (run.exit_code, run.stdout, snapshot(tmp_path)) == (1, "", before)
    assert workspace.root.exists() != is_first


@pytest.mark.parametrize(
    "command",
    [
        ["status"],
        ["sql", "select 1"],
        ["build"],
        ["sources"],
        ["forget", "x"],
        ["dashboard"],
        ["check"],
        ["refresh"],
    ],
)
def test_no_workspace(workspace, command):
    run = cli(*command, workspace=workspace)
    assert (run.exit_code, len(run.stderr.splitlines()), workspace.root.exists()) == (1, 1, False)
    assert "There is no workspace" in run.stderr


@pytest.mark.parametrize("command", [["status"], ["sql", "select 1"], ["check"]])
def test_an_unbuilt_workspace(workspace, command):
    cli("init", workspace=workspace)
    before = snapshot(workspace.root)
    run = cli(*command, workspace=workspace)
    assert (run.exit_code, snapshot(workspace.root)) == (1, before)
    assert run.stderr.endswith("has not been built yet; run `fleetgauge build`.\n")


@pytest.mark.parametrize(
    "command",
    [
        ["status", "--from", "01/02/2026"],
        ["status", "--from", "2026-03-02", "--to", "2026-03-02"],
        ["ingest", "x", "--format", "unheard-of"],
        ["ingest", "x", "--map", "node"],
        ["ingest", "x", "--nodes", "4"],
        ["ingest", "x", "--max-reject-share", "10"],
        ["build", "--target", "abacus"],
        ["simulate", "x", "--gpus", "0"],
    ],
)
def test_wrong_usage(workspace, command):
    run = cli(*command, workspace=workspace)
    assert (run.exit_code, len(run.errors), workspace.root.exists()) == (2, 1, False)


@pytest.mark.parametrize(
    ("file", "text", "cause"),
    [
        (
            "fleetgauge.toml",
            "[targets]\n\nper_8k = 3",
            "fleetgauge.toml, line 3: there is no setting targets.per_8k",
        ),
        (
            "fleetgauge.toml",
            '[ingest]\ntimezone = "CEST"',
            "line 2: ingest.timezone is wrong: 'CEST' is no time zone",
        ),
        ("fleetgauge.toml", "[targets\n", "not valid TOML"),
        (
            "catalogues/causes.csv",
            "phrase,failure_class\nfan,wind",
            "causes.csv, line 2: 'wind' is no failure class",
        ),
        (
            "catalogues/classes.csv",
            "failure_class,owner\n\nhbm,me",
            "classes.csv, line 3: 'me' is no owner",
        ),
        ("manifest.json", '{"format_version": 99}', "has workspace format 99"),
        ("manifest.json", "{", "manifest.json is damaged"),
    ],
)
def test_a_workspace_file_that_is_wrong(workspace, file, text, cause):
    cli("init", workspace=workspace)
    write(workspace.root / file, text)
    run = cli("build", workspace=workspace)
    assert (run.exit_code, workspace.database_file.exists()) == (1, False)
    assert cause in run.errors[0]


def test_raw_data_without_its_manifest_is_never_swept_away(workspace, tmp_path):
    take(workspace, write(tmp_path / "a.csv", "node,gpus\na,8"))
    workspace.manifest_file.unlink()
    before = snapshot(workspace.root)
    run = cli("ingest", write(tmp_path / "b.csv", "node,gpus\nb,8"), workspace=workspace)
    assert (run.exit_code, snapshot(workspace.root)) == (1, before)


def test_a_port_in_use(workspace):
    cli("init", workspace=workspace)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        run = cli("dashboard", "--port", taken.getsockname()[1], workspace=workspace)
    assert "give another --port" in run.errors[0]
