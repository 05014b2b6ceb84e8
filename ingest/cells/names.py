"""SQL that reads a cell of text, or one that names something."""

import string

from fleetgauge.ingest.reader import Reading
from fleetgauge.warehouse.sql_text import literal

_NO_NAME = ["", "NULL", "null", "Null", "(null)", "N/A", "n/a", "#N/A", r"\N", "None assigned"]
_NO_NAME += ["-", "--", "\u2013", "\u2014", "?"]
# Parquet repeats an enum's dictionary in each row group, so it must be smaller than a group.
MOST_LISTED = 50_000
_LETTERS_AND_DIGITS = string.ascii_letters + string.digits
# As a Chinese or Japanese keyboard types them.
_FULL_WIDTH = "".join(chr(ord(letter) + 0xFEE0) for letter in _LETTERS_AND_DIGITS)


def trimmed(text: str, *, is_prose: bool = False) -> str:
    """SQL that trims text. `trim` is slow, so ASCII text with no outer spaces skips it."""
    needs_it = f"prefix({text}, ' ') or suffix({text}, ' ') or strlen({text}) != length({text})"
    # Pasted text brings no-break and zero-width spaces, and macOS splits accents from letters.
    wide, narrow = ("", "") if is_prose else (_FULL_WIDTH, _LETTERS_AND_DIGITS)
    plain = f"nfc_normalize(translate({text}, '{wide}\xa0\u200b', '{narrow} '))"
    return f"case when {needs_it} then trim({plain}) else {text} end"


def name(cell: str) -> str:
    return f"case when {cell} not in ({', '.join(map(literal, _NO_NAME))}) then {cell} end"


def list_as_enum(reading: Reading, query: str, column: str) -> str | None:
    """An enum of a column's names, if they are few and need no trimming.

    Casting to it gives the same values as `name`, and is much faster to write as Parquet.
    """
    reading.db.execute(
        f'create or replace table spelled as select "{column}"::varchar as cell '
        f'from (select distinct "{column}" from ({query}) limit {MOST_LISTED + 1})'
    )
    ((spellings, names, untrimmed),) = reading.db.execute(
        f"select count(*), count({name('cell')}), count(*) filter (cell != {trimmed('cell')}) "
        "from spelled"
    ).fetchall()
    if spellings > MOST_LISTED or untrimmed or not names:
        return None
    reading.db.execute(
        f"create or replace type {column}_names as enum "
        f"(select distinct cell from spelled where {name('cell')} is not null order by cell)"
    )
    return f"{column}_names"
