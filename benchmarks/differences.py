"""Differences two builds both ways: everything exactly, but doubles within 1e-9."""

from pathlib import Path

import duckdb

from fleetgauge.warehouse.sql_text import identifier, literal


def differences(left_file: Path, right_file: Path, schema: str = "main") -> dict[str, str]:
    """For each table that differs, a sentence with an example."""
    with duckdb.connect() as db:
        db.execute("set enable_progress_bar = false")
        db.execute(f"attach {literal(left_file)} as a (read_only)")
        db.execute(f"attach {literal(right_file)} as b (read_only)")
        left, right = _columns(db, "a", schema), _columns(db, "b", schema)
        found = {
            table: "its columns differ"
            if left.get(table) != right.get(table)
            else _difference(db, f"{schema}.{table}", left[table])
            for table in sorted({*left, *right} - {"build_info"})
        }
    return {table: sentence for table, sentence in found.items() if sentence}


def _columns(
    db: duckdb.DuckDBPyConnection, database: str, schema: str
) -> dict[str, list[list[str]]]:
    query = """
        select table_name, list([column_name, data_type] order by column_index)
        from duckdb_columns() where database_name = ? and schema_name = ?
            and table_oid in (select table_oid from duckdb_tables()) group by all
    """
    return dict(db.execute(query, [database, schema]).fetchall())


def _difference(db: duckdb.DuckDBPyConnection, table: str, columns: list[list[str]]) -> str | None:
    checksums = f"select count(*), sum(hash(*columns(*))) from {{}}.{table}"
    if len({db.execute(checksums.format(side)).fetchone() for side in "ab"}) == 1:
        return None
    doubles = [identifier(name) for name, kind in columns if kind == "DOUBLE"]
    exact = ", ".join(identifier(name) for name, kind in columns if kind != "DOUBLE") or "null"
    for one, other in ("ab", "ba"):
        query = f"select {exact} from {one}.{table} except all select {exact} from {other}.{table}"
        if rows := db.execute(f"{query} order by all").fetchall():
            side = "left" if one == "a" else "right"
            return f"{len(rows)} rows are only on the {side}, such as {rows[0]}"
    order = ", ".join(
        [*([] if exact == "null" else [exact]), *(f"{name}::float" for name in doubles)]
    )
    for name in doubles:
        rows = db.execute(f"""
            select x, y
            from (select {name} as x, row_number() over (order by {order}) as n from a.{table})
            join (select {name} as y, row_number() over (order by {order}) as n from b.{table})
                using (n)
            where x is distinct from y
                and (isfinite(x - y) and abs(x - y) <= 1e-9 * greatest(1, abs(x))) is not true
        """).fetchall()
        if rows:
            return f"{name} differs in {len(rows)} rows, such as {rows[0]}"
    return None
