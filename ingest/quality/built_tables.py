"""Runs the built-in suites, and the workspace's own, on a build.

Great Expectations has no DuckDB source, so each suite's query reduces its tables to a DataFrame.
"""

from collections.abc import Iterator
from numbers import Real
from pathlib import Path

import pandas as pd

from fleetgauge.ingest.quality.data_docs import Chapter, write_data_docs
from fleetgauge.ingest.quality.suite import Expected, Suite
from fleetgauge.ingest.quality.validation import Miss, Validator
from fleetgauge.warehouse import DataError, QueryError, Warehouse
from fleetgauge.warehouse.files.edited_text import read_toml
from fleetgauge.warehouse.query.limited_query import QueryLimits, limited_query
from fleetgauge.warehouse.workspace.failed_expectations import (
    Failure,
    own_suites,
    save_failures,
    state_of,
)

_BUILT_IN = Path(__file__).parent / "suites"
_MOST_BYTES = 2**20
_LIMITS = QueryLimits(seconds=120, rows=100_000)
_COLUMNS_QUOTED = 6


def run_suites(warehouse: Warehouse, data_docs: Path | None = None) -> list[Failure]:
    """What fails. A suite that can't run is a critical failure, and doesn't stop the others."""
    state, validator = state_of(warehouse), Validator()
    failures, chapters = list[Failure](), []
    for path in (*sorted(_BUILT_IN.glob("*.toml")), *own_suites(warehouse.workspace)):
        is_own = path.parent != _BUILT_IN
        name = f"{path.parent.name}/{path.name}" if is_own else path.stem
        try:
            suite = _read(path)
            frame = _own_rows(warehouse, path, suite) if is_own else _rows(warehouse, suite)
            _require_columns(path, suite, frame)
            validated = validator.validate(name, suite.expectations, frame)
            found = [
                failure
                for miss in validated.misses
                for failure in _failures(name, suite.expectations[miss.position], miss, is_own)
            ]
            query, result = suite.query, validated.result
        except DataError as error:
            message = str(DataError(name, error.cause, error.line))
            found = [Failure(suite=name, message=message, is_critical=True, is_own=is_own)]
            query, result = "", None
        failures += found
        chapters.append(Chapter(name, query, [failure.message for failure in found], result))
    save_failures(warehouse.workspace, state, failures)
    if data_docs:
        write_data_docs(data_docs, chapters)
    return failures


def _read(path: Path) -> Suite:
    if path.suffix != ".toml":
        raise DataError(path, "a suite is a .toml file; rename it, or move it out of the folder")
    try:
        if path.stat().st_size > _MOST_BYTES:
            raise DataError(path, "it is over 1 MiB, which is the limit for a suite")
        return read_toml(path, Suite)
    except OSError as error:
        raise DataError(path, f"it can't be read: {error.strerror}") from None


def _rows(warehouse: Warehouse, suite: Suite) -> pd.DataFrame:
    frame: pd.DataFrame = warehouse.arrow(suite.query).to_pandas()
    return frame


def _own_rows(warehouse: Warehouse, path: Path, suite: Suite) -> pd.DataFrame:
    """Run a workspace's own query within limits, since anyone may have written it."""
    try:
        answer = limited_query(warehouse, suite.query, _LIMITS)
    except QueryError as error:
        raise DataError(path, str(error)) from None
    if answer.is_cut_short:
        raise DataError(
            path,
            f"its query gives over {_LIMITS.rows:,} rows, which is the limit; aggregate them, or "
            "select only those at fault",
        )
    return pd.DataFrame(answer.rows, columns=answer.columns)


def _require_columns(path: Path, suite: Suite, frame: pd.DataFrame) -> None:
    for expected in suite.expectations:
        for column in expected.columns:
            if column not in frame:
                has = ", ".join(frame.columns)
                raise DataError(path, f"its query gives no column {column}, only {has}")
            if expected.has_bounds and not all(isinstance(v, Real) for v in frame[column].dropna()):
                cause = f"{column} has bounds, but is no number; cast it, or compute an age in SQL"
                raise DataError(path, cause)


def _failures(name: str, expected: Expected, miss: Miss, is_own: bool) -> Iterator[Failure]:
    """One for each cluster, where the rows name theirs."""
    if miss.error:
        raise DataError(name, f"{expected.type} can't be judged: {miss.error}")
    arguments = ", ".join(f"{key} = {value}" for key, value in expected.arguments.items())
    message = expected.message or f"{expected.type} is not met, with {arguments}"
    opening = f"{name}: " * is_own + message.strip().rstrip(".")
    failure = Failure(
        suite=name,
        message=f"{opening}. Found: {_shown(miss.observed)}.",
        is_critical=expected.severity == "critical",
        is_own=is_own,
    )
    if miss.rows is None:
        yield failure
        return
    clusters = miss.rows.get("cluster", pd.Series(None, miss.rows.index, dtype=object))
    for cluster, rows in miss.rows.groupby(clusters, dropna=False):
        first = rows.astype(object).iloc[0]
        quoted = [
            *[c for c in rows.columns if c not in ("cluster", *expected.columns)][:_COLUMNS_QUOTED],
            *expected.columns,
        ]
        example = ", ".join(f"{column} {_shown(first[column])}" for column in quoted)
        found = f"Found {len(rows):,} times, first" if len(rows) > 1 else "Found"
        yield failure.model_copy(
            update={
                "cluster": cluster if isinstance(cluster, str) else None,
                "occurrences": len(rows),
                "message": f"{opening}. {found}: {example}.",
            }
        )


def _shown(value: object) -> str:
    if value is None or value != value:
        return "null"
    return f"{value:,.10g}" if isinstance(value, float) else str(value)[:200]
