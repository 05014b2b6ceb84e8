"""Files that are read at once come out as if they had been read in order."""

import errno
import os
import random
import threading

import pytest

from fleetgauge.ingest import ingest, limits
from fleetgauge.ingest.pipeline.intake import Intake
from fleetgauge.ingest.pipeline.parallel_read import memory_limits
from fleetgauge.warehouse import Workspace
from fleetgauge.warehouse.workspace.settings import Engine
from tests.support import raw_rows, write


def faults_file(path, node):
    return write(path, f"node,started_at\n{node},2026-03-01\n")


@pytest.mark.parametrize("seed", range(3))
def test_the_first_of_two_copies_is_the_one_that_is_ingested(workspace, tmp_path, seed):
    nodes = random.Random(seed).choices(["a", "b", "c", None], k=10)
    paths = [
        faults_file(tmp_path / f"{at}.csv", node) if node else write(tmp_path / f"{at}.csv", "")
        for at, node in enumerate(nodes)
    ]
    assert [outcome.status for outcome in ingest(workspace, paths)] == [
        "refused" if node is None else "unchanged" if node in nodes[:at] else "ingested"
        for at, node in enumerate(nodes)
    ]
    firsts = list(dict.fromkeys(filter(None, nodes)))
    assert [s.path for s in workspace.sources()] == [str(paths[nodes.index(n)]) for n in firsts]
    assert sorted(row["node"] for row in raw_rows(workspace, "faults")) == sorted(firsts)


def test_a_full_disk_stops_the_other_files_and_stores_nothing(tmp_path, monkeypatch):
    has_begun = threading.Event()

    def read(intake, file, earlier):
        if file.candidate.path.stem == "endless":
            has_begun.set()
            file.reading.db.execute("select sum(hash(range)) from range(1e15::bigint)").fetchall()
        assert has_begun.wait(30)
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Intake, "read", read)
    paths = [faults_file(tmp_path / f"{name}.csv", name) for name in ("endless", "b")]
    with pytest.raises(OSError, match="No space left"):
        ingest(workspace := Workspace(tmp_path / "workspace"), paths)
    assert not workspace.exists()


@pytest.mark.parametrize(
    ("gib", "files", "expected"),
    [
        (None, 1, [limits.ENGINE_MEMORY]),
        (None, 9, [limits.ENGINE_MEMORY] * 4),
        (0.5, 9, ["512MiB"]),
        (3, 9, ["1536MiB"] * 2),
        (8, 1, ["8192MiB"]),
    ],
)
def test_a_stated_limit_of_memory_holds_for_all_files_together(monkeypatch, gib, files, expected):
    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    assert memory_limits(Engine(memory_limit_gib=gib), files) == expected
