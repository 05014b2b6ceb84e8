"""Samples in Parquet have their names looked up once, and read as they would from text."""

from datetime import datetime

import pyarrow as pa
import pyarrow.parquet
import pytest

from fleetgauge.ingest.cells import names
from tests.support import raw_rows, rejects, take

NODES = {
    "clean": (["n1", "N1", "it's", "é"], ["n1", "N1", "it's", "é"]),
    "padded": (["n1", " n1", "n2\u00a0", "e\u0301"], ["n1", "n1", "n2", "é"]),
    "missing": (["n1", "N/A", None, ""], ["n1", None, None, None]),
}


def samples(folder, **columns):
    given = {"ts": [datetime(2026, 3, 1)] * 4, "metric": ["m"] * 4, "value": [1.0] * 4} | columns
    pyarrow.parquet.write_table(pa.table(given), path := folder / "samples.parquet")
    return path


@pytest.mark.parametrize("most_listed", [2, 100])
@pytest.mark.parametrize("kind", NODES)
def test_names_read_alike_listed_or_not(workspace, tmp_path, monkeypatch, kind, most_listed):
    monkeypatch.setattr(names, "MOST_LISTED", most_listed)
    given, meant = NODES[kind]
    path = samples(tmp_path, node=given, gpu=[0, None, 10, 0], link=["-", None, "", "?"])
    take(workspace, path, max_reject_share=1)
    rows = raw_rows(workspace, "telemetry", "node, gpu, link")
    expected = zip(meant, ["0", None, "10", "0"], [None] * 4, strict=True)
    assert [tuple(row.values()) for row in rows] == [row for row in expected if row[0]]
    assert len(rejects(workspace)) == meant.count(None)


def test_an_option_fills_the_gaps_in_a_listed_column(workspace, tmp_path):
    take(workspace, samples(tmp_path, node=NODES["missing"][0]), node="n9")
    assert [row["node"] for row in raw_rows(workspace, "telemetry")] == ["n1", "n9", "n9", "n9"]
