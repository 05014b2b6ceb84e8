"""What many tests need. A build takes seconds, so a module makes one, with a cluster per case."""

import csv
import io
import json
import os
import sys
import textwrap
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path

import duckdb
import pytest

from fleetgauge.app.cli.main import main
from fleetgauge.ingest import ReadOptions, ingest, raw_schemas
from fleetgauge.warehouse import Warehouse
from fleetgauge.warehouse.build.building import build
from fleetgauge.warehouse.build.inputs import raw_query
from fleetgauge.warehouse.store.superseding import counting, superseded

ROOT = Path(__file__).parents[2]
COMMAND = str(Path(sys.executable).with_name("fleetgauge"))
SEEDS = range(int(os.environ.get("FLEETGAUGE_TEST_SEEDS", "1")))
"""For the property tests whose every seed costs several builds."""


def model_files(layer):
    """The SQL files of one layer of the dbt project, at any depth."""
    files = sorted((ROOT / "models" / layer).rglob("*.sql"))
    assert files, f"models/{layer} has no models"
    return files


def reference_data(name):
    """A real file from the folder `shared` beside the checkout."""
    return _shared("data", name)


def shared_case(name):
    """An invented input from the same folder."""
    return _shared("cases", name)


def _shared(*parts):
    path = ROOT.parent.joinpath("shared", *parts)
    if not path.exists():
        pytest.skip(f"needs the reference data at {path}")
    return path


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
    return path


def take(workspace, *paths, max_reject_share=None, **options):
    """Ingest files that must all be read, and return the outcome of the last."""
    outcomes = ingest(workspace, paths, ReadOptions(**options), max_reject_share=max_reject_share)
    assert [outcome.error for outcome in outcomes if outcome.error] == []
    return outcomes[-1]


def refusal(workspace, path, **options):
    """Ingest a file that must be refused, and return the sentence."""
    (outcome,) = ingest(workspace, [path], ReadOptions(**options))
    assert outcome.status == "refused"
    return outcome.error


def raw_rows(workspace, table, columns="*"):
    """Stored rows that count, as dicts, in the order of their lines, without a build."""
    parts = [part for source in workspace.sources() for part in source.parts]
    files = sorted({part.file for part in parts if part.table == table})
    if not files:
        return []
    with duckdb.connect() as db:
        stored = raw_query(workspace, raw_schemas()[table], files)
        stored = counting(stored, table, superseded(workspace.sources()))
        query = f"select {columns} from ({stored}) order by source_line"
        return db.sql(query).to_arrow_table().to_pylist()


def rejects(workspace):
    rows = []
    for path in sorted(workspace.root.glob("rejects/*.csv")):
        with path.open(encoding="utf-8", newline="") as file:
            rows += csv.DictReader(file)
    return rows


def built(workspace):
    build(workspace, raw_schemas())
    return Warehouse.open(workspace.root)


def values(warehouse, query, *parameters):
    """A query's rows as tuples."""
    return [tuple(row.values()) for row in warehouse.rows(query, parameters)]


def snapshot(folder):
    """Every file under a folder, to show that a command changed nothing."""
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@dataclass
class Run:
    exit_code: int
    stdout: str
    stderr: str

    @property
    def json(self):
        return json.loads(self.stdout)

    @property
    def errors(self):
        return [line for line in self.stderr.splitlines() if line.startswith("Error:")]


def cli(*arguments, workspace=None):
    """Run the command line in this process."""
    arguments = [*map(str, arguments), *(["--workspace", str(workspace.root)] if workspace else [])]
    stdout, stderr = io.StringIO(), io.StringIO()
    with redirect_stdout(stdout), redirect_stderr(stderr), pytest.raises(SystemExit) as exited:
        main(arguments)
    return Run(exited.value.code or 0, stdout.getvalue(), stderr.getvalue())
