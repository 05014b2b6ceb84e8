import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import duckdb
import typer

from fleetgauge.analytics.scope import has_simulated_files
from fleetgauge.app import wording
from fleetgauge.app.cli import options, output
from fleetgauge.app.cli.opening import open_warehouse
from fleetgauge.app.topics.sql.result import no_rows, table
from fleetgauge.warehouse import QueryError, UsageError, Warehouse
from fleetgauge.warehouse.files.spreadsheet_text import write_csv
from fleetgauge.warehouse.sql_text import distinct_names

if TYPE_CHECKING:
    import pyarrow as pa

_TABLE_ROWS = 1_000


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"
    PARQUET = "parquet"


def sql(
    query: Annotated[str | None, typer.Argument(help="Leave it out for a shell.")] = None,
    result_format: Annotated[
        Format, typer.Option("--format", help="What to print.")
    ] = Format.TABLE,
    workspace: options.Workspace = options.DEFAULT_WORKSPACE,
    as_json: options.Json = False,
) -> None:
    """Query the warehouse, read-only.

    Example: fleetgauge sql "select * from mart_reliability_weekly" --format csv
    """
    result_format = Format.JSON if as_json else result_format
    if result_format is Format.PARQUET and sys.stdout.isatty():
        raise UsageError("Parquet is binary; send it to a file with > result.parquet.")
    with open_warehouse(workspace) as warehouse:
        if has_simulated_files(warehouse):
            output.tell("This workspace holds simulated data.")
        if query is None:
            _shell(warehouse, result_format)
        else:
            _print_result(_answer(warehouse, query), result_format)


def _answer(warehouse: Warehouse, query: str) -> "pa.Table":
    """In a thread, since DuckDB doesn't heed Ctrl-C while it fetches."""
    with ThreadPoolExecutor(1) as thread:
        try:
            return thread.submit(warehouse.arrow, query).result()
        except KeyboardInterrupt:
            warehouse.interrupt()
            raise


def _shell(warehouse: Warehouse, result_format: Format) -> None:
    has_failed = False
    for statement in _statements():
        try:
            _print_result(_answer(warehouse, statement), result_format)
        except QueryError as error:
            output.complain(error)
            has_failed = True
        except KeyboardInterrupt:
            if not sys.stdin.isatty():
                raise
            output.tell("Stopped.")
    if has_failed and not sys.stdin.isatty():
        raise typer.Exit(1)


def _statements() -> Iterator[str]:
    is_interactive = sys.stdin.isatty()
    if is_interactive:
        with suppress(ImportError):
            import readline  # noqa: F401  Importing it gives input() editing and history.
        output.tell(
            "End a query with ;, stop one with Ctrl-C, and leave with Ctrl-D. `show tables;` lists "
            "the tables, and `describe NAME;` the columns of one."
        )
    pending = ""
    while True:
        try:
            line = input(("...> " if pending else "sql> ") if is_interactive else "")
        except EOFError:
            break
        except KeyboardInterrupt:
            if not is_interactive:
                raise
            output.tell("")
            pending = ""
            continue
        if not pending and line.strip(" ;").lower() in ("exit", "quit", ".quit", ".exit", "\\q"):
            break
        *complete, pending = _split_at_semicolons(f"{pending}{line}\n")
        yield from filter(duckdb.tokenize, complete)
        pending = pending if duckdb.tokenize(pending) else ""
    if pending:
        yield pending


def _split_at_semicolons(text: str) -> list[str]:
    """Semicolons in strings and comments don't count. DuckDB gives positions in bytes."""
    data = text.encode()
    ends = [at for at, _ in duckdb.tokenize(text) if data[at : at + 1] == b";"]
    return [data[a + 1 : b].decode() for a, b in zip([-1, *ends], [*ends, len(data)], strict=True)]


def _print_result(result: "pa.Table", result_format: Format) -> None:
    try:
        _print_as(result, result_format)
    except OverflowError:
        raise QueryError(
            "The result has a time outside the years 1 to 9999; cast it to varchar."
        ) from None


def _print_as(result: "pa.Table", result_format: Format) -> None:
    result = result.rename_columns(distinct_names(result.column_names))
    if result_format is Format.PARQUET:
        import pyarrow.parquet

        pyarrow.parquet.write_table(result, sys.stdout.buffer)
    elif result_format is Format.JSON:
        output.print_json(result.to_pylist())
    elif result_format is Format.CSV:
        rows = (row.values() for batch in result.to_batches(10_000) for row in batch.to_pylist())
        write_csv(sys.stdout, result.column_names, rows)
    elif not result.num_rows:
        output.say(no_rows(result.column_names))
    else:
        shown = result.slice(0, _TABLE_ROWS).to_pylist()
        output.answer([table(result.column_names, (row.values() for row in shown))])
        if result.num_rows > _TABLE_ROWS:
            rows_in_all = wording.counted(result.num_rows, "row")
            output.warn(f"These are the first {_TABLE_ROWS:,} of {rows_in_all}; add --format csv.")
