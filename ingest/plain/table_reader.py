"""The reader of last resort: a plain table, in whichever container."""

import re
from collections.abc import Iterable

from fleetgauge.ingest.options import ReadOptions
from fleetgauge.ingest.plain.delimited import find_header, read_delimited
from fleetgauge.ingest.plain.json_table import read_json_table
from fleetgauge.ingest.plain.parquet import read_parquet
from fleetgauge.ingest.plain.workbook import read_workbook
from fleetgauge.ingest.reader import Reader, Reading, Rows
from fleetgauge.ingest.text.content import Head


def require_table(file: str, head: Head, options: ReadOptions) -> None:
    """Refuse text that has no table's header, before the rest of it is read."""
    if not head.container and not head.is_json:
        find_header(file, head, options)


def _read(reading: Reading) -> Iterable[Rows]:
    if reading.head.container == "parquet":
        return read_parquet(reading)
    if reading.head.container == "xlsx":
        return read_workbook(reading)
    _check_encoding(reading)
    return read_json_table(reading) if reading.head.is_json else read_delimited(reading)


def _check_encoding(reading: Reading) -> None:
    """Refuse undecodable text.

    Almost any bytes are valid Windows-1252, so a file read as that gets a warning with a sample
    word.
    """
    stated = reading.options.encoding
    if reading.copy.has_stray_bytes:
        line = next(number for number, text in reading.lines() if "\ufffd" in text)
        cause = f"it is not in {stated or 'UTF-8 or UTF-16, and does not look like Windows-1252'}"
        raise reading.refuse(f"{cause}; name its encoding, as in --encoding gbk", line)
    if reading.copy.encoding == "cp1252" and not stated:
        line, text = next((number, text) for number, text in reading.lines() if not text.isascii())
        word = next(word for word in re.split(r"[ ,;|\t]", text) if not word.isascii())
        reading.warn(
            f"it is read as Windows-1252, which gives '{word[:40]}' on line {line}; if that is "
            "wrong, ingest it again with --encoding"
        )


PLAIN_TABLE = Reader("a plain table", detect=lambda head, options: True, read=_read)
