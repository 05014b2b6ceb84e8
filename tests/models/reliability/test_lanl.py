"""LANL's records go in as published. The facts were counted in the file, outside the product."""

from collections import Counter
from datetime import date, datetime

import pytest

from fleetgauge.warehouse import Warehouse, Workspace
from tests.support import raw_rows, reference_data, take, values
from tests.support.lanl import ingest_as_the_manual_does

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def lanl(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("lanl") / "workspace")
    ingest_as_the_manual_does(reference_data("lanl") / "lanl_1996_2005.csv.xz", workspace)
    with Warehouse.open(workspace.root) as warehouse:
        yield warehouse


def test_every_row_that_names_a_node_is_stored_with_its_line(lanl):
    assert [source.rejected for source in lanl.workspace.sources()] == [0, 0]
    rows = raw_rows(lanl.workspace, "faults")
    starts = [row["started_at"] for row in rows]
    assert len(rows) == len({row["source_line"] for row in rows}) == 23_613
    assert (min(starts), max(starts)) == (
        datetime(1995, 5, 19, 21, 55),
        datetime(2005, 9, 9, 12, 28),
    )
    assert sum(row["failure_class"] == "Hardware" for row in rows) == 14_291
    assert (rows[1]["source_line"], rows[1]["description"]) == (3, "Other Software")


def test_with_no_filter_every_row_is_read(tmp_path):
    query = """select system || '-' || coalesce(nodenumz, 'all') as node,
        "Prob Started" as started_at, "Prob Fixed" as ended_at from rows"""
    workspace = Workspace(tmp_path / "workspace")
    take(workspace, reference_data("lanl") / "lanl_1996_2005.csv.xz", select=query)
    rows = raw_rows(workspace, "faults")
    assert (len(rows), len({row["node"].split("-")[0] for row in rows})) == (23_739, 23)
    assert sum(row["started_at"].year < 2000 for row in rows) == 6_494


def test_system_20(lanl):
    assert values(lanl, "select count(*), sum(gpus) from dim_nodes where cluster = 'system20'") == [
        (512, 2_048)
    ]
    rows = [row for row in raw_rows(lanl.workspace, "faults") if row["cluster"] == "system20"]
    assert (len(rows), len({(row["node"], row["started_at"]) for row in rows})) == (2_478, 2_474)
    assert Counter(row["node"] for row in rows).most_common(3) == [
        ("20-0", 118),
        ("20-224", 49),
        ("20-160", 33),
    ]
    worst = "select node from fct_faults where cluster = 'system20' group by node order by count(*) desc limit 3"
    assert values(lanl, worst) == [("20-0",), ("20-224",), ("20-160",)]


def test_a_system_that_left_service_adds_no_later_hours(lanl):
    last = "select max(day) from mart_reliability_daily where cluster = ? and gpu_hours > 0"
    ((left_on,),) = values(lanl, last, "system16")
    assert date(2002, 9, 19) <= left_on < date(2002, 10, 1)
    assert values(lanl, last, "system20") == [(date(2005, 9, 9),)]
