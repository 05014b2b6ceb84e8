"""An export that a spreadsheet or a script saved again, with quoted fields or reworded headings."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass, replace

from fleetgauge.ingest.plain.header import bare
from fleetgauge.ingest.reader import Reading
from fleetgauge.ingest.readers.slurm_jobs.layout import Layout, are_sacct_names
from fleetgauge.ingest.text.content import Head
from fleetgauge.warehouse.files.delimiters import header_candidates


@dataclass(frozen=True)
class Resaved:
    layout: Layout
    """As `sacct -P` would have printed it."""
    delimiter: str
    is_quoted: bool


def find_resaved(head: Head) -> Resaved | None:
    """Headings such as `Job ID` and `State` suit a plain table too, so AllocTRES must be there."""
    for number, line, delimiter, cells in header_candidates(head.text):
        names = tuple(map(bare, cells)) if "tres" in line.lower() else ()
        if "alloctres" in names and are_sacct_names(names):
            is_quoted = '"' in line or delimiter != "|"
            return Resaved(Layout(names, "|", header_lines=number), delimiter, is_quoted)
    return None


def restore(reading: Reading, resaved: Resaved) -> Layout:
    """Put the copy back into sacct's own form, line for line."""
    path = reading.copy.path.with_suffix(".sacct")
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{'|'.join(cells)}\n" for cells in _records(reading, resaved))
    reading.copy = replace(reading.copy, path=path)
    return resaved.layout


def _records(reading: Reading, resaved: Resaved) -> Iterator[list[str]]:
    records = csv.reader(
        (f"{line}\n" for _, line in reading.lines()),
        delimiter=resaved.delimiter,
        quoting=csv.QUOTE_MINIMAL if resaved.is_quoted else csv.QUOTE_NONE,
        strict=True,
    )
    ended_at = 0
    try:
        for cells in records:
            ended_at = records.line_num
            is_header = tuple(map(bare, cells[:2])) == resaved.layout.names[:2]
            yield list(map(bare, cells)) if is_header else cells
    except csv.Error:
        cause = "a quote opens here and is not closed where its field ends; correct it"
        raise reading.refuse(cause, ended_at + 1) from None
