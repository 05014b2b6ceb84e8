"""`--select`: one SELECT over a table's cells, run in an engine that holds nothing else."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count

import duckdb

from fleetgauge.ingest import limits
from fleetgauge.ingest.errors import UnknownFileError
from fleetgauge.ingest.options import ReadOptions
from fleetgauge.ingest.plain import header as headers
from fleetgauge.ingest.plain.header import Header, Heading, bare
from fleetgauge.ingest.plain.select_lineage import ROW, parse_selection
from fleetgauge.ingest.reader import NOTE_COLUMNS, Reading
from fleetgauge.ingest.registry import plain_tables
from fleetgauge.warehouse.errors import DataError
from fleetgauge.warehouse.query.connection import OFFLINE
from fleetgauge.warehouse.sql_text import identifier

_numbers = count()


class OtherColumnsError(DataError):
    """The query doesn't fit these columns, as with another sheet of the workbook."""


def find_heading(file: str, rows: Iterable[tuple[int, Sequence[str]]], query: str) -> Heading:
    """The first row with most of the names that the query mentions, or that are fields."""
    mentioned = {bare(name) for name in parse_selection(query).inputs}
    fields = {bare(column.field) for table in plain_tables().values() for column in table.columns}

    def fit(row: Heading) -> tuple[int, int]:
        names = {bare(name) for name in row.names}
        return len(names & mentioned), len(names & fields)

    headings = [Heading(line, tuple(name.strip() for name in names)) for line, names in rows]
    best = max(headings, key=fit, default=None)
    if best is None or not any(fit(best)):
        widest = max((heading.names for heading in headings), key=len, default=())
        cause = "it has none of the columns that --select names"
        raise UnknownFileError(file, f"{cause}; its own seem to be {', '.join(widest[:30])}")
    return best


def selected_table(options: ReadOptions) -> str | None:
    """The table that `--select` makes, where the options alone show it."""
    if options.format or not options.select:
        return options.select and options.format
    found = headers.readings(0, parse_selection(options.select).outputs, options)
    whole = [header for header in found if not header.missing]
    return max(whole, key=lambda header: header.score).table.name if whole else None


def reshape(reading: Reading, heading: Heading, grid: str) -> tuple[Header, str]:
    """The header and the grid of the query's result. Rows that couldn't be split stay rejects."""
    number = next(_numbers)
    cells, result = f"cells_{number}", f"result_{number}"
    notes = ", ".join(f"null::varchar as {name}" for name in NOTE_COLUMNS[1:])
    reading.db.execute(
        f"create table {cells} as select row_number() over () as {ROW}, * "
        f"from (from {grid} union all by name select {notes} where false)"
    )
    with _engine(reading) as engine:
        size = _load(reading, engine, heading, cells)
        names = _run(reading, engine, heading, size)
        reading.db.from_arrow(engine.sql("from result").to_arrow_reader()).create(result)
    found = headers.readings(heading.line, names, reading.options)
    if not reading.options.format and not any(header.is_likely for header in found):
        raise reading.refuse(
            f"--select gives the columns {', '.join(names[:30])}, which are no table's; name them "
            "for its fields, and add --format"
        )
    header = headers.choose(reading.name, found, reading.options)
    return header, (
        f"(select coalesce(source_line::bigint, {heading.line}) as source_line, source_text, "
        f"source_remark, {result}.* exclude ({ROW}) from {result} left join {cells} using ({ROW}) "
        "union all by name select source_line::bigint as source_line, source_text, source_problem "
        f"from {cells} where source_problem is not null order by all)"
    )


@contextmanager
def _engine(reading: Reading) -> Iterator[duckdb.DuckDBPyConnection]:
    settings = {
        "memory_limit": limits.ENGINE_MEMORY,
        "temp_directory": f"{reading.copy.path}.select",
        "python_enable_replacements": False,
    }
    with duckdb.connect(config=OFFLINE | settings) as engine:
        engine.execute(
            "set TimeZone = 'UTC'; set enable_progress_bar = false; "
            "set enable_external_access = false; set lock_configuration = true"
        )
        yield engine


def _load(reading: Reading, engine: duckdb.DuckDBPyConnection, heading: Heading, cells: str) -> int:
    """DuckDB renames a repeated column, as in `name_1`."""
    names = (name or f"column{at}" for at, name in enumerate(heading.names, start=1))
    texts = ", ".join(
        f"nullif(trim(c{at}::varchar), '') as {identifier(name)}" for at, name in enumerate(names)
    )
    rows = reading.db.sql(f"from (select {ROW}, {texts} from {cells} where source_problem is null)")
    engine.from_arrow(rows.to_arrow_reader()).create("loaded")
    engine.execute(f'create view "rows" as select * exclude ({ROW}), {ROW} from loaded')
    return int(engine.execute("select count(*) from loaded").fetchall()[0][0])


def _run(
    reading: Reading, engine: duckdb.DuckDBPyConnection, heading: Heading, size: int
) -> list[str]:
    """Fill the table `result` with text, in the columns `c0`, `c1`, …, and return their names."""
    query = parse_selection(reading.options.select or "").sql
    most = max(limits.SELECTED_ROWS, size * limits.SELECTED_ROWS_PER_ROW)
    timer = threading.Timer(limits.SELECT_SECONDS, engine.interrupt)
    timer.start()
    try:
        result = engine.sql(query)
        at_row = result.columns.index(ROW)
        columns = [(at, name) for at, name in enumerate(result.columns) if at != at_row]
        texts = ", ".join(
            f"{as_cell(f'#{at + 1}', str(result.types[at]))}::varchar as c{position}"
            for position, (at, _) in enumerate(columns)
        )
        engine.execute(
            f"create table result as select #{at_row + 1} as {ROW}, {texts} "
            f"from ({query}) limit {most + 1}"
        )
    except duckdb.InterruptException:
        raise reading.refuse(f"--select ran past the limit of {limits.SELECT_SECONDS} s") from None
    except duckdb.BinderException as error:
        cause = f"--select fails ({_first_line(error)}); the columns of rows are all text, and are"
        listed = ", ".join(heading.names[:50])
        raise OtherColumnsError(reading.name, f"{cause} {listed}", heading.line) from None
    except duckdb.Error as error:
        raise reading.refuse(f"--select fails ({_first_line(error)}); correct it") from None
    finally:
        timer.cancel()
    if engine.execute("select count(*) from result").fetchall()[0][0] > most:
        raise reading.refuse(f"--select gives over {most:,} rows, which is the limit")
    return [name for _, name in columns]


def as_cell(column: str, sql_type: str) -> str:
    """A list reads as a host list."""
    return f"array_to_string({column}, ',')" if sql_type.endswith("[]") else column


def _first_line(error: duckdb.Error) -> str:
    return str(error).splitlines()[0].split(" Error: ", 1)[-1][:300]
