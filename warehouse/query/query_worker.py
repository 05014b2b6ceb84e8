"""The process behind `limited_query`: a request as JSON on stdin, and the answer on stdout."""

import json
import resource
import signal
import sys
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

import duckdb

from fleetgauge.warehouse.errors import FleetgaugeError, QueryError
from fleetgauge.warehouse.query.connection import connect, query_failure
from fleetgauge.warehouse.query.limited_query import QueryLimits, QueryResult
from fleetgauge.warehouse.sql_text import distinct_names

_MB = 1_000_000
_PYTHON_AND_DUCKDB_MB = 500
_KEPT_TYPES = ("boolean", "tinyint", "smallint", "integer", "bigint", "hugeint", "float", "double")
_QUERY_WORDS = (b"select", b"with", b"from", b"pivot", b"(")
_WAY_OUT = "narrow it, or run it with `fleetgauge sql`, which has no limit."


def _answer(file: Path, query: str, limits: QueryLimits) -> QueryResult:
    db = connect(file, {"memory_limit": f"{limits.memory_mb}MB", "threads": 2})
    _confine(limits)
    try:
        _require_one_select(db, query)
        return _fetch(db.sql(_without_ending(query)), limits)
    except (duckdb.OutOfMemoryException, MemoryError):
        raise QueryError(
            f"The query needs more than {limits.memory_mb:,} MB of memory; {_WAY_OUT}"
        ) from None
    except duckdb.Error as error:
        raise QueryError(query_failure(error)) from None


def _confine(limits: QueryLimits) -> None:
    most_bytes = (limits.memory_mb + _PYTHON_AND_DUCKDB_MB) * _MB
    # A stricter limit may be in force already, and macOS refuses the one on memory.
    for kind, most in ((resource.RLIMIT_DATA, most_bytes), (resource.RLIMIT_FSIZE, 0)):
        with suppress(ValueError, OSError):
            resource.setrlimit(kind, (most, most))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # The signal ends the process wherever it is, even if the server has gone.
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.setitimer(signal.ITIMER_REAL, limits.seconds)


def _require_one_select(db: duckdb.DuckDBPyConnection, query: str) -> None:
    if "\0" in query:
        raise QueryError("The query holds a NUL character; take it out.")
    statements = db.extract_statements(query)
    if not statements:
        raise QueryError("The query is empty; give one such as `show tables`.")
    if len(statements) > 1:
        raise QueryError(f"Give one SELECT at a time; this is {len(statements)} statements.")
    # Any statement with a PIVOT has the type MULTI, whether it is a SELECT or a COPY.
    start = query.encode()[duckdb.tokenize(query)[0][0] :].lower()
    kind = statements[0].type.name
    if kind != "SELECT" and not (kind == "MULTI" and start.startswith(_QUERY_WORDS)):
        raise QueryError("The warehouse is read-only; give one SELECT.")


def _without_ending(query: str) -> str:
    """Strip the final semicolon. DuckDB nests the query in its own, where that would not parse."""
    data = query.encode()
    for at, kind in reversed(duckdb.tokenize(query)):
        if kind != duckdb.token_type.comment and data[at : at + 1] != b";":
            break
        data = data[:at]
    return data.decode()


def _fetch(relation: duckdb.DuckDBPyRelation, limits: QueryLimits) -> QueryResult:
    cells = ", ".join(_cell(n, kind.id) for n, kind in enumerate(relation.types, start=1))
    rows = relation.limit(limits.rows + 1).project(cells).fetchall()
    size = sum(len(cell) if isinstance(cell, str) else 8 for row in rows for cell in row)
    if size > limits.result_mb * _MB:
        raise QueryError(f"The result is larger than {limits.result_mb:,} MB; {_WAY_OUT}")
    return QueryResult(
        distinct_names(relation.columns),
        [list(row) for row in rows[: limits.rows]],
        is_cut_short=len(rows) > limits.rows,
    )


def _cell(position: int, kind: str) -> str:
    if kind.removeprefix("u") in _KEPT_TYPES:
        return f"#{position}"
    return f"#{position}::{'double' if kind == 'decimal' else 'varchar'}"


if __name__ == "__main__":
    request = json.load(sys.stdin)
    try:
        answer = asdict(
            _answer(Path(request["file"]), request["query"], QueryLimits(**request["limits"]))
        )
    except FleetgaugeError as refusal:
        answer = {"error": str(refusal)[:2_000]}
    sys.stdout.write(json.dumps(answer))
