"""What the SQL page runs its queries through."""

import pytest

from fleetgauge.warehouse import QueryError
from fleetgauge.warehouse.query.limited_query import QueryLimits, limited_query
from tests.support import snapshot, write


def test_values_come_as_they_are(warehouse):
    result = limited_query(
        warehouse,
        "-- é;\nselect 1 as a, 2.5 as a, null::int as n, 'é;' as t, [1, 2] as l, "
        "'infinity'::timestamp as i, 9007199254740993::hugeint as h; -- the end",
    )
    assert result.columns == ["a", "a_1", "n", "t", "l", "i", "h"]
    assert result.rows == [[1, 2.5, None, "é;", "[1, 2]", "infinity", 9007199254740993]]


def test_a_pivot_is_a_select(warehouse):
    query = "pivot (select rack, gpus from dim_nodes) on rack using sum(gpus)"
    assert limited_query(warehouse, query).rows == [[16, 16]]


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("-- nothing", "empty"),
        ("select 1; select 2", "one SELECT at a time"),
        ("copy dim_nodes to '{folder}/out.csv'", "read-only"),
        ("copy (pivot dim_nodes on rack) to '{folder}/out.csv'", "read-only"),
        ("with w as (copy dim_nodes to '{folder}/out.csv') from w", "query failed"),
        ("load json", "read-only"),
        ("set memory_limit = '1TB'", "read-only"),
        ("from read_text('{folder}/private.txt')", "disabled"),
    ],
)
def test_it_reads_the_warehouse_and_does_nothing_else(warehouse, tmp_path, query, cause):
    write(tmp_path / "private.txt", "not for the page")
    before = snapshot(tmp_path), snapshot(warehouse.workspace.root)
    with pytest.raises(QueryError, match=cause):
        limited_query(warehouse, query.format(folder=tmp_path))
    assert (snapshot(tmp_path), snapshot(warehouse.workspace.root)) == before


@pytest.mark.parametrize(("rows", "is_cut_short"), [(3, False), (10**15, True)])
def test_rows_are_limited(warehouse, rows, is_cut_short):
    result = limited_query(warehouse, f"from range({rows})", QueryLimits(rows=3))
    assert (result.rows, result.is_cut_short) == ([[0], [1], [2]], is_cut_short)


@pytest.mark.parametrize(
    ("query", "limits", "cause"),
    [
        ("select sum(hash(range)) from range(1e15::bigint)", QueryLimits(seconds=0.2), "after 0.2 s"),
        ("select median(range) from range(1e9::bigint)", QueryLimits(memory_mb=30), "memory"),
        # DuckDB's own limit doesn't count this one.
        ("select length(repeat('x', 1e9::bigint + range)) from range(1)", QueryLimits(memory_mb=30), "memory"),
        ("select repeat('x', 2000000)", QueryLimits(result_mb=1), "larger than 1 MB"),
        ("select 1", QueryLimits(query_characters=7), "longer than 7"),
    ],
)  # fmt: skip
def test_past_a_limit_it_says_which(warehouse, query, limits, cause):
    with pytest.raises(QueryError, match=cause):
        limited_query(warehouse, query, limits)
