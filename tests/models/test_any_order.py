"""Any order, overlap, repetition or modification times of files give the same warehouse."""

import gzip
import os
import random
from datetime import UTC, date, datetime
from itertools import groupby

import pytest

from fleetgauge.data_samples.simulator import simulate
from fleetgauge.ingest import ingest
from fleetgauge.warehouse import Workspace
from tests.support import ROOT, SEEDS, built, reference_data, take, values, write
from tests.support.rare_records import rare_records

pytestmark = pytest.mark.slow

SNAPSHOT = {"node": "gpu01", "as_of": datetime(2026, 3, 4, tzinfo=UTC), "boot_time": datetime(2026, 3, 1, tzinfo=UTC),
            "start_date": date(2026, 3, 1)}  # fmt: skip
# sacct's default columns hold no times, so that export is refused.
NOT_INPUTS = ("TRUTH.md", "sacct_default.txt")
LAST_XID = "ts,node,metric,value,gpu\n" + "".join(
    f"2026-03-01T10:0{minute}:00Z,gpu01,DCGM_FI_DEV_XID_ERRORS,{code},0\n"
    for minute, code in enumerate((0, 0, 48, 48, 79))
)
WRITTEN_AT = 1_800_000_000
# These say which file a row came from, and so depend on how the files were cut.
PROVENANCE = "source_id|source_line|^path$"


def pieces(path, folder, chance):
    """A table or log cut into overlapping files, some compressed."""
    lines = path.read_text().splitlines(keepends=True)
    header, rows = (lines[:1], lines[1:]) if path.suffix == ".csv" else ([], lines)
    cuts = [0, *sorted(chance.sample(range(1, len(rows)), min(2, len(rows) - 1))), len(rows)]
    for number in range(len(cuts) - 1):
        part = rows[max(cuts[number] - chance.randint(1, 5), 0) : cuts[number + 1]]
        if header:
            chance.shuffle(part)
        content = "".join(header + part).encode()
        piece = folder / f"{number}-{path.name}"
        piece.write_bytes(gzip.compress(content) if chance.random() < 0.5 else content)
        os.utime(piece, (WRITTEN_AT, chance.randrange(2 * WRITTEN_AT)))
        yield piece


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """Plain tables, which can be cut, and files that are taken whole, with their options."""
    folder = tmp_path_factory.mktemp("fleet")
    simulated = simulate(folder / "simulated", gpus=1024, days=40, seed=5).inputs
    # Out of their folder they are not marked as simulated, and nor will their pieces be.
    tables = [path.rename(folder / path.name) for path in simulated if path.suffix == ".csv"]
    tables.append(write(folder / "gauge.csv", LAST_XID))
    lab = [p for p in sorted(reference_data("slurm/lab").iterdir()) if p.name not in NOT_INPUTS]
    # One cluster's native files are enough, and each file costs three ingests.
    whole = [(path, {}) for path in simulated if path.parent.name == "sim-gb200"]
    whole += [
        (path, {"timezone": "America/Los_Angeles"} if "los_angeles" in path.name else {})
        for path in lab
    ]
    whole += [(path, SNAPSHOT) for path in sorted((ROOT / "data_samples" / "samples").iterdir())]
    return tables, whole + rare_records(folder)


def touched(folder, chance):
    """The pieces, saved at other times, for one more ingest."""
    paths = sorted(path for path in folder.iterdir() if path.is_file())
    for path in paths:
        os.utime(path, (0, chance.randrange(2 * WRITTEN_AT)))
    return chance.sample(paths, len(paths))


def contents(folder, files, again=list):
    workspace = Workspace(folder / "workspace")
    for options, alike in groupby(files, lambda file: file[1]):
        take(workspace, *(path for path, _ in alike), **options)
    assert {outcome.status for outcome in ingest(workspace, again())} <= {"unchanged"}
    with built(workspace) as warehouse:
        tables = {}
        for (name,) in values(
            warehouse, "select name from (show tables) where name similar to '(dim|fct|mart)_.*'"
        ):
            rows = values(
                warehouse,
                f"select columns(lambda c: not regexp_matches(c, '{PROVENANCE}')) from {name}",
            )
            tables[name] = sorted(
                repr([f"{v:.9g}" if isinstance(v, float) else v for v in row]) for row in rows
            )
    del tables["dim_sources"], tables["fct_overrides"]
    return tables


@pytest.fixture(scope="module")
def in_order(files, tmp_path_factory):
    tables, whole = files
    listed = [*((path, {}) for path in tables), *whole]
    return contents(tmp_path_factory.mktemp("in_order"), listed)


def test_the_files_reach_every_mart(in_order):
    assert [name for name, rows in in_order.items() if not rows] == []


@pytest.mark.parametrize("seed", SEEDS)
def test_shuffled_cut_and_repeated(files, in_order, tmp_path, seed):
    chance, (tables, whole) = random.Random(seed), files
    shuffled = [
        *((piece, {}) for path in tables for piece in pieces(path, tmp_path, chance)),
        *whole,
    ]
    shuffled += chance.sample(shuffled, 10)
    chance.shuffle(shuffled)
    found = contents(tmp_path, shuffled, again=lambda: touched(tmp_path, chance))
    differing = {
        name: sorted(set(found[name]) ^ set(rows))[:2]
        for name, rows in in_order.items()
        if found[name] != rows
    }
    assert differing == {}
