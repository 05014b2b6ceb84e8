"""Recognises a plain table by its header, and matches its columns to the table's fields."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from fleetgauge.ingest.errors import UnknownFileError, unknown_format
from fleetgauge.ingest.options import ReadOptions
from fleetgauge.ingest.registry import plain_tables
from fleetgauge.ingest.schema import Column, RawTable
from fleetgauge.warehouse.errors import DataError

SECOND_TABLE = "a second table begins here, with other columns; give each its own file or sheet"


@dataclass(frozen=True)
class Heading:
    """The row that names a file's columns."""

    line: int
    names: tuple[str, ...]

    @property
    def first_used(self) -> int:
        return next((at for at, name in enumerate(self.names) if name), 0)


@dataclass(frozen=True)
class Header(Heading):
    """A row of names, read as the header of one table."""

    table: RawTable
    positions: dict[str, int]
    """Column of the raw table → index in `names`."""
    missing: tuple[str, ...]
    """Fields that the table needs, and that neither the header nor an option gives."""
    likeness: int
    """How many of its names match this table."""

    @property
    def first_used(self) -> int:
        return min(self.positions.values())

    @property
    def score(self) -> tuple[int, bool]:
        return self.likeness, not self.missing

    @property
    def is_likely(self) -> bool:
        return len(self.positions) > len(self.missing)

    @property
    def others(self) -> dict[int, str]:
        taken = set(self.positions.values())
        return {at: name for at, name in enumerate(self.names) if at not in taken and bare(name)}


@lru_cache(maxsize=4096)
def bare(name: str) -> str:
    """A name without its case, spacing or punctuation: `Started At` and `startedAt` are one."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())


def snake_case(name: str) -> str:
    return re.sub(r"[\W_]+", "_", unicodedata.normalize("NFKC", name).casefold()).strip("_")


def readings(line: int, names: Sequence[str], options: ReadOptions) -> list[Header]:
    """Read a row as the header of each table that it shares a field with."""
    tables = plain_tables()
    bare_names = [bare(name) for name in names]
    if options.format:
        return [_match(tables[options.format], line, names, bare_names, options, loosely=True)]
    strict = [
        _match(table, line, names, bare_names, options)
        for table in tables.values()
        if table.plain and not {bare(name) for name in table.plain.never_with} & set(bare_names)
    ]
    is_settled = any(not header.missing for header in strict)
    found = [
        header
        for header in (_with_aliases(h, bare_names, options, is_settled) for h in strict)
        if header.positions and header.table.plain
        if header.table.plain.hallmark in (None, *header.positions)
    ]
    marked = [header for header in found if header.table.plain and header.table.plain.hallmark]
    if any(not header.missing for header in marked):
        return [header for header in found if not header.missing]
    # Among equally incomplete matches, the error message explains the first.
    return sorted(found, key=lambda header: header not in marked)


def choose(file: str, candidates: Iterable[Header], options: ReadOptions) -> Header:
    """The header that has most of its table's fields, or the reason why there is none."""
    ranked = sorted(candidates, key=lambda header: header.score, reverse=True)
    if any(not header.missing for header in ranked):
        # A jobs table that lacks only `gpus` must not be read as faults. Weaker matches are chance.
        ranked = [header for header in ranked if len(header.missing) <= 1]
    if not ranked or not (options.format or ranked[0].is_likely):
        raise unknown_format(file)
    best = ranked[0]
    _require_mapped_columns(file, best, options)
    if best.missing:
        # In a folder, a file that shares a name or two with a table is just some other file.
        error = DataError if options.format or len(best.positions) > 2 else UnknownFileError
        raise error(
            file,
            f"as a table of {best.table.name} it lacks the column {' and '.join(best.missing)}; "
            f"add it, or name the column that holds it with --map {best.missing[0]}=COLUMN",
            best.line,
        )
    for rival in ranked:
        # Rows above the header are skipped as titles, so refuse a file with a table there.
        if rival.line < best.line and not rival.missing and len(rival.positions) > 1:
            raise DataError(file, SECOND_TABLE, best.line)
        if rival.score == best.score and rival.line == best.line and rival.table != best.table:
            cause = f"its columns fit both {best.table.name} and {rival.table.name}"
            raise DataError(file, f"{cause}; say which with --format", best.line)
    for position in best.positions.values():
        if [bare(name) for name in best.names].count(bare(best.names[position])) > 1:
            cause = f"two columns are named {best.names[position]}; rename or remove one"
            raise DataError(file, cause, best.line)
    return best


def _with_aliases(
    header: Header, bare_names: list[str], options: ReadOptions, is_settled: bool
) -> Header:
    """Match aliases too.

    They complete a header only if it fits no other table and has an end time, since many unrelated
    files have a column such as `created_at`.
    """
    if not any(column.aliases for column in header.table.columns):
        return header
    loose = _match(header.table, header.line, header.names, bare_names, options, loosely=True)
    if not header.missing:
        return replace(loose, likeness=header.likeness)
    if is_settled or loose.missing or "ended_at" not in loose.positions:
        return header
    return replace(loose, likeness=header.likeness + 1)


def _match(
    table: RawTable,
    line: int,
    names: Sequence[str],
    bare_names: list[str],
    options: ReadOptions,
    *,
    loosely: bool = False,
) -> Header:
    assert table.plain is not None
    mapped = {bare(field): bare(column) for field, column in options.map.items()}
    positions = {}
    for column in table.columns:
        spellings = [name for name in _spellings(column, loosely) if name not in mapped.values()]
        if bare(column.field) in mapped:
            spellings = [mapped[bare(column.field)]]
        if found := next((name for name in spellings if name in bare_names), None):
            positions[column.name] = bare_names.index(found)
    stated = options.as_text()
    given = {*positions, *(column.name for column in table.columns if column.option in stated)}
    needs = [(need,) if isinstance(need, str) else need for need in table.plain.needs]
    missing = tuple(table.column(need[0]).field for need in needs if not given & set(need))
    return Header(
        line, tuple(name.strip() for name in names), table, positions, missing, len(positions)
    )


def _spellings(column: Column, loosely: bool) -> list[str]:
    names = (*(column.headers or (column.name,)), *(column.aliases if loosely else ()))
    return [bare(name) for name in names] if column.is_field else []


def _require_mapped_columns(file: str, header: Header, options: ReadOptions) -> None:
    fields = [column.field for column in header.table.columns if column.is_field]
    for field, column in options.map.items():
        if bare(field) not in map(bare, fields):
            cause = f"--map names {field}, but the fields of {header.table.name} are"
            raise DataError(file, f"{cause} {', '.join(fields)}")
        if bare(column) not in map(bare, header.names):
            cause = f"--map names the column {column}, but its columns are"
            raise DataError(file, f"{cause} {', '.join(header.names[:30])}", header.line)
