"""The one query that types a reader's rows and applies their table's rules."""

import re
from dataclasses import dataclass, field
from string import Formatter

from fleetgauge.ingest.cells import durations, host_lists, names, numbers, times
from fleetgauge.ingest.reader import NOTE_COLUMNS, Reading, Rows
from fleetgauge.ingest.schema import Column, Kind, Rule
from fleetgauge.warehouse.sql_text import literal

_NO_VALUE = "('', 'null', 'n/a', 'na', 'nan', 'nat', 'none', 'unknown', '-', '\\n')"
_TRUE = "('true', 't', 'yes', 'y', '1', '1.0')"
_FALSE = "('false', 'f', 'no', 'n', '0', '0.0')"
_NUMERIC_TYPE = re.compile(r"U?(TINY|SMALL|BIG|HUGE)?INT(EGER)?|DOUBLE|FLOAT|DECIMAL\(.*\)")
_QUOTED_CHARACTERS = 60


@dataclass
class _Plan:
    """Expressions by step. Each step sees the names of those before it."""

    steps: tuple[list[str], ...] = field(default_factory=lambda: ([], [], [], []))
    problems: list[tuple[str, str]] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)


def typed_query(reading: Reading, rows: Rows) -> str:
    """SQL for the table's columns, `source_line`, and the row's problem, text and remark."""
    given = reading.db.sql(rows.query)
    types = dict(zip(given.columns, map(str, given.types), strict=True))
    enums = _enums(reading, rows, types)
    query = _given_cells(rows, types, enums)
    plan = _Typing(reading, rows, types, enums, f"({query})").plan()
    for step in filter(None, plan.steps):
        query = f"select *, {', '.join(step)} from ({query})"

    problems = [("given_problem is not null", "given_problem"), *plan.problems]
    problems += [(rule.broken_when, _reason(rule)) for rule in rows.table.rules]
    cases = " ".join(f"when {broken} then {reason}" for broken, reason in problems)
    present = [column for column in rows.table.columns if column.name in types]
    cells = ", ".join(f"{literal(column.field)}: given_{column.name}" for column in present)
    text = f"coalesce(given_text, to_json({{{cells}}})::varchar)" if cells else "given_text"
    stored = [
        column.name
        for column in rows.table.columns
        if column in present or column.required or column.option or not rows.table.is_bulk
    ]
    return (
        f"select {', '.join(stored)}, source_line, "
        f"source_problem, case when source_problem is not null then {text} end as source_text, "
        f"coalesce({', '.join(['given_remark', *plan.remarks])}) as source_remark "
        f"from (select *, case {cases} end as source_problem from ({query}))"
    )


def _enums(reading: Reading, rows: Rows, types: dict[str, str]) -> dict[str, str]:
    """Column → a type that lists its names, where looking them up first saves time."""
    if not (rows.is_columnar and rows.table.is_bulk):
        return {}
    present = [column.name for column in rows.table.of_kind(Kind.NAME) if column.name in types]
    found = {name: names.list_as_enum(reading, rows.query, name) for name in present}
    return {name: enum for name, enum in found.items() if enum}


def _given_cells(rows: Rows, types: dict[str, str], enums: dict[str, str]) -> str:
    selected = ["source_line::bigint as source_line"]
    for note in NOTE_COLUMNS[1:]:
        selected.append(f"{note if note in types else 'null'}::varchar as given_{note[7:]}")
    for column in rows.table.columns:
        cell = f'"{column.name}"'
        if column.name not in types:
            continue
        if column.name in enums:
            cell = f"{cell}::varchar"
        elif not _is_typed(column, types[column.name]):
            cell = names.trimmed(f"{cell}::varchar", is_prose=column.kind is Kind.TEXT)
        selected.append(f"{cell} as given_{column.name}")
    return f"select {', '.join(selected)} from ({rows.query})"


def _is_typed(column: Column, sql_type: str) -> bool:
    if column.kind is Kind.TIME:
        return sql_type.startswith(("TIMESTAMP", "DATE"))
    if column.kind in (Kind.INTEGER, Kind.NUMBER):
        return _NUMERIC_TYPE.fullmatch(sql_type) is not None
    return column.kind is Kind.ATTRIBUTES and sql_type != "VARCHAR"


def _reason(rule: Rule) -> str:
    parts = []
    for text, name, _, _ in Formatter().parse(rule.reason):
        parts += [literal(text), _shortened(name)] if name else [literal(text)]
    return f"concat({', '.join(parts)})"


def _shortened(cell: str) -> str:
    return f"left({cell}::varchar, {_QUOTED_CHARACTERS})"


class _Typing:
    def __init__(
        self, reading: Reading, rows: Rows, types: dict[str, str], enums: dict[str, str], cells: str
    ) -> None:
        self._reading, self._table, self._types, self._enums = reading, rows.table, types, enums
        self._plan = _Plan()
        self._first_year = times.FIRST_YEAR_OF_TABLES if rows.is_plain else times.FIRST_YEAR
        dialect = times.choose_dialect(reading, cells, self._text_cells(Kind.TIME))
        self._respell = times.register_respelling(reading, dialect)
        lengths = self._text_cells(Kind.DURATION)
        durations.require_unit(reading, cells, lengths)
        self._decimal_mark = numbers.choose_decimal_mark(
            reading,
            cells,
            [*self._text_cells(Kind.INTEGER, Kind.NUMBER), *map(durations.amount, lengths)],
            comma_may_be_decimal=rows.comma_may_be_decimal,
        )

    def plan(self) -> _Plan:
        for column in self._table.columns:
            self._add(column)
        return self._plan

    def _text_cells(self, *kinds: Kind) -> list[str]:
        return [
            f"given_{column.name}"
            for column in self._table.of_kind(*kinds)
            if column.name in self._types and not _is_typed(column, self._types[column.name])
        ]

    def _add(self, column: Column) -> None:
        name, sql_type = column.name, column.kind.sql_type
        read = self._read(column) if name in self._types else f"null::{sql_type}"
        self._plan.steps[2].append(f"{read} as read_{name}")
        value = f"read_{name}" if name in self._enums else f"read_{name}::{sql_type}"
        if column.kind is Kind.INTEGER:
            value = f"try_cast(read_{name} as bigint)"
        if stated := column.option and self._reading.options.as_text().get(column.option):
            if column.kind is Kind.NAME and name in self._types:
                self._plan.remarks.append(
                    f"case when lower({value}) != lower({literal(stated)}) then 'the file names "
                    f"its own {column.field}, which is used in place of --{column.option}' end"
                )
            value = f"coalesce({value}, {literal(stated)}::{sql_type})"
        self._plan.steps[3].append(f"{column.tidy.format(value)} as {name}")
        if column.required:
            hint = f"; add --{column.option.replace('_', '-')}" if column.option else ""
            if name in self._types:
                is_word = f"{name} is null and given_{name}::varchar != ''"
                self._reject(column, is_word, f"'stands for no value{hint}'")
            self._plan.problems.append((f"{name} is null", f"'{column.field} is empty{hint}'"))

    def _read(self, column: Column) -> str:
        cell = f"given_{column.name}"
        match column.kind:
            case Kind.TEXT:
                return f"nullif({cell}, '')"
            case Kind.NAME:
                enum = self._enums.get(column.name)
                return f"try_cast({cell} as {enum})" if enum else names.name(cell)
            case Kind.HOSTS:
                self._plan.steps[0].append(f"{host_lists.problem(cell)} as bad_{column.name}")
                self._reject(column, f"bad_{column.name} is not null", f"bad_{column.name}")
                return names.name(cell)
            case Kind.FLAG:
                self._reject_unread(column, "'is neither true nor false'")
                return (
                    f"case when lower({cell}) in {_TRUE} then true "
                    f"when lower({cell}) in {_FALSE} then false end"
                )
            case Kind.INTEGER | Kind.NUMBER:
                return self._number(column)
            case Kind.DURATION:
                return self._duration(column)
            case Kind.TIME:
                return self._time(column)
            case Kind.ATTRIBUTES:
                return cell

    def _number(self, column: Column) -> str:
        cell, read = f"given_{column.name}", f"read_{column.name}"
        is_typed = _is_typed(column, self._types[column.name])
        number = f"{cell}::double" if is_typed else numbers.number(cell, self._decimal_mark)
        self._plan.steps[0].append(f"{number} as number_{column.name}")
        self._reject_unread(column, "'is not a number'")
        if column.kind is Kind.INTEGER:
            self._reject(column, f"{read} != floor({read})", "'is not a whole number'")
            self._reject(column, f"abs({read}) > 9e15", "'is too large'")
        return f"case when isfinite(number_{column.name}) then number_{column.name} end"

    def _duration(self, column: Column) -> str:
        cell, seconds = f"given_{column.name}", f"seconds_{column.name}"
        amount = numbers.number(durations.amount(cell), self._decimal_mark)
        unit = durations.unit_seconds(cell, self._reading.options.time_unit)
        self._plan.steps[0].append(f"{amount} * {unit} as {seconds}")
        self._reject_unread(column, "'is not a duration such as 36 h, 90 days or 1.5 y'")
        return f"case when isfinite({seconds}) then {seconds} end"

    def _time(self, column: Column) -> str:
        name, cell, sql_type = column.name, f"given_{column.name}", self._types[column.name]
        if sql_type == "TIMESTAMP WITH TIME ZONE":
            exact, local = f"make_timestamp(epoch_us({cell}))", "null::timestamp"
        elif _is_typed(column, sql_type):
            exact, local = "null::timestamp", f"{cell}::timestamp"
        else:
            self._plan.steps[0].append(f"{times.spelled_as_iso(cell, self._respell)} as iso_{name}")
            exact, local = times.exact_time(f"iso_{name}"), times.local_time(f"iso_{name}")
            self._reject_unread(
                column,
                f"case when regexp_matches({cell}, '{times.DAY_AND_MONTH}') "
                "then 'is no date, or needs --date-order' "
                f"when try_cast({cell} as double) is not null "
                "then 'is not a time; for relative times add --start-date and --time-unit' "
                "else 'is not a time; write it as 2026-03-01 14:30:00' end",
            )
        self._plan.steps[1].append(f"{local} as local_{name}")
        local = f"local_{name}"
        if not self._reading.zones.are_all_utc:
            zone = self._reading.zones.sql("given_cluster" if "cluster" in self._types else "''")
            self._plan.remarks.append(times.clock_change_remark(local, zone))
            local = times.local_to_utc(local, zone)
        self._reject(
            column,
            f"{name} not between '{self._first_year}-01-01' and '{times.LAST_YEAR}-12-31'",
            f"'is not between the years {self._first_year} and {times.LAST_YEAR}'",
        )
        return f"coalesce({exact}, {local})"

    def _reject_unread(self, column: Column, why: str) -> None:
        cell = f"lower(given_{column.name}::varchar)"
        is_unread = f"{cell} not in {_NO_VALUE}"
        if column.no_value:
            is_unread += f" and not regexp_full_match({cell}, {literal(column.no_value)})"
        self._reject(column, f"case when read_{column.name} is null then {is_unread} end", why)

    def _reject(self, column: Column, when: str, why: str) -> None:
        cell = _shortened(f"given_{column.name}")
        self._plan.problems.append((when, f"concat('{column.field} ''', {cell}, ''' ', {why})"))
