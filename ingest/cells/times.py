"""SQL that reads a column of times. ISO and epoch times never leave the engine.

DuckDB's own cast drops an offset or a `PM` without a word, so it only sees shapes checked here.
"""

from collections.abc import Sequence
from itertools import count

import duckdb
import pyarrow as pa

from fleetgauge.ingest.cells.time_spellings import TimeDialect, possible_orders, to_iso
from fleetgauge.ingest.reader import Reading

FIRST_YEAR, LAST_YEAR = 2000, 2099
# In 1970 and before, a time is a clock that was never set, or a placeholder.
FIRST_YEAR_OF_TABLES = 1971
_SECONDS_SHAPE = "____-__-_____:__:__"
_ISO = r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d+)?"
_OFFSET = r"(Z|[+-](0\d|1[0-4])(:?[0-5]\d)?)"
_EPOCH_SECONDS = r"\d{10}(\.\d+)?"
DAY_AND_MONTH = r"^(\pL+,? )?\d\d? ?[-/.] ?\d\d? ?[-/.] ?\d"
_function_numbers = count()


def register_respelling(reading: Reading, dialect: TimeDialect) -> str:
    """Make `to_iso` a SQL function, and return its name."""

    def respell(texts: pa.ChunkedArray) -> pa.Array:
        distinct = texts.combine_chunks().dictionary_encode()
        spelled = [to_iso(text, dialect) for text in distinct.dictionary.to_pylist()]
        return pa.array(spelled, pa.string()).take(distinct.indices)

    name = f"respell_{next(_function_numbers)}"
    text = duckdb.sqltype("varchar")
    reading.db.create_function(name, respell, [text], text, type="arrow", null_handling="special")  # type: ignore[call-overload]
    return name


def spelled_as_iso(text: str, respell: str) -> str:
    return (
        f"case when {text} like '{_SECONDS_SHAPE}Z' or {text} like '{_SECONDS_SHAPE}' then {text} "
        f"when {text} is null or regexp_full_match({text}, '{_EPOCH_SECONDS}|{_ISO}{_OFFSET}?') "
        f"then {text} else {respell}({text}) end"
    )


def exact_time(iso: str) -> str:
    """The time in UTC, where the text fixes it."""
    return (
        f"case when {_is_in_utc(iso)} then try_cast({iso} as timestamp) "
        f"when {iso} like '{_SECONDS_SHAPE}' then null "
        f"when not contains({iso}, ':') then make_timestamp(round({iso}::double * 1e6)::bigint) "
        f"when regexp_matches({iso}, '{_OFFSET}$') "
        f"then make_timestamp(epoch_us(try_cast({iso} as timestamptz))) end"
    )


def local_time(iso: str) -> str:
    """The time on the wall clock, where the text has no offset."""
    return (
        f"case when {_is_in_utc(iso)} then null "
        f"when {iso} like '{_SECONDS_SHAPE}' or regexp_full_match({iso}, '{_ISO}') "
        f"then try_cast({iso} as timestamp) end"
    )


def _is_in_utc(iso: str) -> str:
    return " or ".join(f"suffix({iso}, '{zone}')" for zone in ("Z", "+0000", "+00:00"))


def local_to_utc(local: str, zone: str) -> str:
    return f"make_timestamp(epoch_us(timezone({zone}, {local})))"


def clock_change_remark(local: str, zone: str) -> str:
    """Words for a local time that a change of the clocks repeats or skips."""
    exact = f"timezone({zone}, {local})"
    return (
        f"case when timezone({zone}, {exact} - to_hours(1)) = {local} "
        "then 'a local time falls where the clocks changed, and may be an hour off; "
        "export times in UTC or with their offset' end"
    )


def choose_dialect(reading: Reading, relation: str, columns: Sequence[str]) -> TimeDialect:
    """Decide whether the file's dates put the day or the month first, or refuse the file."""
    options = reading.options
    order = options.date_order or _order_in_evidence(reading, relation, columns)
    return TimeDialect(order, options.date_order is not None, reading.start_at, options.time_unit)


def _order_in_evidence(reading: Reading, relation: str, columns: Sequence[str]) -> str | None:
    def dates_in(rows: str) -> list[tuple[str, int]]:
        return reading.db.execute(
            "select regexp_replace(cell, '[T ]+[0-9]+:.*', ''), min(source_line) from "
            f"(select source_line, unnest([{', '.join(columns)}]) as cell from {rows}) "
            f"where regexp_matches(cell, '{DAY_AND_MONTH}') group by 1 order by 2"
        ).fetchall()

    # A file that starts in ISO is not scanned twice. Any ambiguous date later in it is rejected.
    if not columns or not dates_in(f"(from {relation} limit 5000)"):
        return None
    dates = dates_in(relation)
    witnesses: dict[str, tuple[str, int]] = {}
    for text, line in dates:
        if len(orders := possible_orders(text) or set()) == 1:
            witnesses.setdefault(orders.pop(), (text, line))
    if len(witnesses) == 2:
        (day_first, line), (month_first, other_line) = witnesses["dmy"], witnesses["mdy"]
        raise reading.refuse(
            f"'{day_first}' puts the day first, but '{month_first}' on line {other_line} puts the "
            "month first; correct one, or add --date-order dmy or --date-order mdy",
            line,
        )
    # Dates with dots put the day first anywhere, so they say nothing of those with slashes.
    if any("." not in text and len(possible_orders(text) or ()) == 1 for text, _ in dates):
        return next(iter(witnesses))
    for text, line in dates:
        if to_iso(text, TimeDialect()) is None and possible_orders(text) != set():
            raise reading.refuse(
                f"the order of day and month in '{text}' is ambiguous; add --date-order dmy or "
                "--date-order mdy",
                line,
            )
    return None
