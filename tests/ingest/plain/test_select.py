"""`--select` reshapes a table, reads nothing else, and keeps each row's line."""

import json
from datetime import datetime

import duckdb
import pytest

from fleetgauge.ingest import limits
from fleetgauge.ingest.plain import delimited, select_lineage
from fleetgauge.ingest.plain.select_lineage import parse_selection
from fleetgauge.warehouse import UsageError
from tests.ingest.plain.test_plain_tables import parquet, workbook
from tests.support import cli, raw_rows, refusal, rejects, take, write

ERRORS = """
    Errors of March
    site;server;Event Time;kind;Hardware;Software
    a;n1;2025-01-01 01:00;CE;Memory Dimm;
    a;n2;2025-01-02 01:00;UER; ;Driver

    b;n1;2025-01-03 01:00;UER;Power Supply;
"""
QUERY = """
    select site || '-' || server as node, "event time" as started_at,
        coalesce(hardware, software) as description
    from rows where kind <> 'CE'
"""
NAMES = ["site", "server", "Event Time", "kind", "Hardware", "Software"]
CELLS = [
    [cell.strip() or None for cell in line.split(";")]
    for line in ERRORS.splitlines()
    if ":" in line
]
OBJECTS = [dict(zip(NAMES, row, strict=True)) for row in CELLS]


def faults(workspace):
    rows = raw_rows(workspace, "faults", "source_line, node, description")
    return [tuple(row.values()) for row in rows]


@pytest.mark.parametrize("bulk_lines", [1, delimited.BULK_LINES])
def test_filters_merged_columns_and_composite_ids(workspace, tmp_path, monkeypatch, bulk_lines):
    monkeypatch.setattr(delimited, "BULK_LINES", bulk_lines)
    take(workspace, write(tmp_path / "errors.csv", ERRORS), select=QUERY)
    assert faults(workspace) == [(4, "a-n2", "Driver"), (6, "b-n1", "Power Supply")]


@pytest.mark.parametrize(
    ("content", "lines"),
    [
        (workbook([["site", "gpus"], ["a", 8]], [NAMES, *CELLS]), (3, 4)),
        (parquet(OBJECTS), (2, 3)),
        (json.dumps(OBJECTS).encode(), (1, 1)),
    ],
    ids=["xlsx", "parquet", "json"],
)
def test_any_container(workspace, tmp_path, content, lines):
    (tmp_path / "errors").write_bytes(content)
    take(workspace, tmp_path / "errors", select=QUERY)
    assert sorted(faults(workspace)) == [
        (lines[0], "a-n2", "Driver"),
        (lines[1], "b-n1", "Power Supply"),
    ]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("from rows where k = 'b';", [("b", "2", 2)]),
        ("select distinct k from rows -- each once", [("a", 1), ("b", 2)]),
        ("select distinct k from rows order by k desc limit 1", [("b", 2)]),
        ("select distinct * from (select k from rows)", [("a", 1), ("b", 2)]),
        ("select distinct on (k) k, v from rows order by v desc", [("a", "3", 3), ("b", "2", 2)]),
        ("select k, max(v) from rows group by k", [("a", "3", 1), ("b", "2", 2)]),
        ("select k, count(*) from rows where v > '1' group by all", [("a", 1, 3), ("b", 1, 2)]),
        ("select count(*) from rows", [(3, 1)]),
        ("select v, lead(v) over (order by v) as next from rows qualify next > '2'", [("2", "3", 2)]),
        ("select max(v) over () from rows where k = 'a'", [("3", 1), ("3", 3)]),
        ("select v from rows where v = (select max(v) from rows)", [("3", 3)]),
        ("with b as (from rows where k = 'b') select i from b, range(2) as t(i)", [(0, 2), (1, 2)]),
        ("select y.v from rows x join rows y on x.k = y.k and x.v < y.v", [("3", 1)]),
        ("select * from rows join (values ('b', 9)) as t(k, n) using (k)", [("b", "2", 9, 2)]),
        ("select r.* from rows r anti join (select 'a' as k) using (k)", [("b", "2", 2)]),
        ("select k from rows union select 'c'", [("a", 1), ("b", 2), ("c", None)]),
        ("select v from rows where k = 'b' union all select k from rows where v = '3'", [("2", 2), ("a", 3)]),
        ("select value from (unpivot rows on k, v) where value in ('b', '3')", [("3", 3), ("b", 2)]),
        ("select unnest([k, v]) from rows where k = 'b'", [("2", 2), ("b", 2)]),
    ],
)  # fmt: skip
def test_each_result_names_the_first_row_that_it_came_from(query, expected):
    with duckdb.connect() as db:
        db.execute(
            "create table rows as from (values ('a', '1', 1), ('b', '2', 2), ('a', '3', 3)) t(k, v, source_row)"
        )
        assert sorted(db.execute(parse_selection(query).sql).fetchall()) == expected


def test_rejects_show_the_files_own_lines(workspace, tmp_path):
    text = "box,when\na,2026-03-01\nb,soon\nc,2026-03-01,surplus\n"
    query = 'select box as node, "when" as started_at from rows order by box desc'
    take(workspace, write(tmp_path / "f.csv", text), select=query, max_reject_share=1)
    assert faults(workspace) == [(2, "a", None)]
    found = [(row["line"], row["text"]) for row in rejects(workspace)]
    assert found == [("3", "b,soon"), ("4", "c,2026-03-01,surplus")]


def test_computed_times_and_numbers_are_read_as_cells(workspace, tmp_path):
    query = "select node, start, start::timestamp + to_minutes(minutes::int) as ended_at from rows"
    path = write(tmp_path / "f.csv", "node,start,minutes\na,2026-03-01 10:00,90\n")
    take(workspace, path, select=query, timezone="Europe/Berlin")
    assert raw_rows(workspace, "faults")[0]["ended_at"] == datetime(2026, 3, 1, 10, 30)


def test_a_query_replaces_a_reading_as_the_same_table_but_not_as_another(workspace, tmp_path):
    path = write(tmp_path / "errors.csv", ERRORS)
    nodes = "select distinct site || '-' || server as node, 8 as gpus from rows"
    steps = [
        ({"format": "faults", "map": {"started_at": "Event Time"}}, "ingested"),
        ({"select": nodes}, "ingested"),
        ({"select": QUERY}, "replaced"),
        ({"select": nodes.replace("8", "4")}, "replaced"),
        ({"select": QUERY}, "unchanged"),
    ]
    assert [take(workspace, path, **options).status for options, _ in steps] == [
        s for _, s in steps
    ]
    assert len(faults(workspace)) == 2
    assert [row["gpus"] for row in raw_rows(workspace, "inventory")] == [4, 4, 4]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("select server from read_csv('{other}')", "can read only its file"),
        ("select server from '{other}'", "can read only its file"),
        ("select (select content from read_text('{other}')) from rows", "can read only its file"),
        ("from query('from rows')", "can read only its file"),
        ("copy rows to '{other}'", "takes one SELECT"),
        ("from rows; from rows", "takes one SELECT"),
        ("select from where", "is not valid SQL"),
        ("from rows except from rows", "would lead to no line"),
        ("from rows natural join rows", "would lead to no line"),
    ],
)
def test_it_is_one_select_over_its_file(workspace, tmp_path, query, expected):
    other = write(tmp_path / "other.csv", "server\nx\n")
    with pytest.raises(UsageError, match=expected):
        take(workspace, write(tmp_path / "e.csv", ERRORS), select=query.format(other=other))
    assert other.read_text() == "server\nx\n"


def test_the_engine_itself_reaches_no_file(workspace, tmp_path, monkeypatch):
    monkeypatch.setattr(select_lineage, "_require_only_rows", lambda tree: None)
    query = f"select server as node, 8 as gpus from read_csv('{write(tmp_path / 'other.csv', 'server')}')"
    assert "disabled" in refusal(workspace, write(tmp_path / "e.csv", ERRORS), select=query)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("select server as node, tiem as started_at from rows", "are site, server, Event Time,"),
        ("select server as a, kind as b from rows", "gives the columns a, b, which are no table's"),
        ("select server as node, kind::int as gpus from rows", "'CE'"),
        ("select server as node, 8 as gpus from rows, range(1000)", "over 300 rows"),
        ("select server as node, (select max(hash(i)) from range(10000000000000) t(i)) as gpus from rows", "ran past the limit"),
    ],
)  # fmt: skip
def test_a_query_that_fails_refuses_the_file(workspace, tmp_path, monkeypatch, query, expected):
    monkeypatch.setattr(limits, "SELECTED_ROWS", 10)
    monkeypatch.setattr(limits, "SELECT_SECONDS", 0.2 if "ran past" in expected else 60)
    assert expected in refusal(workspace, write(tmp_path / "e.csv", ERRORS), select=query)


def test_mapping_a_field_twice_points_to_select(workspace, tmp_path):
    twice = ("--map", "description=Hardware", "--map", "Description=Software")
    run = cli("ingest", write(tmp_path / "e.csv", ERRORS), *twice, workspace=workspace)
    assert run.exit_code == 2
    assert "--select" in run.errors[0]
