"""What an answer is made of. All text is plain, and each renderer escapes it for its own format."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, Self, TypeVar

from fleetgauge.analytics import Note
from fleetgauge.app import wording
from fleetgauge.app.document.cells import Cell, for_sheet, text_of

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")

MOST_ROWS = 1_000
"""Of a table on a page."""

Pick = Mapping[str, Any]
"""What a click on a row or on a chart's mark tells the page."""
Rows = Iterable[Mapping[str, Cell]]
"""A table's rows, keyed by heading."""


@dataclass(frozen=True)
class Verdict:
    """The sentence to read first. With a tone, a page makes a banner of it."""

    text: str
    tone: Literal["good", "undecided", "bad"] | None = None


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    """A command in it stands between backticks. A `note` is small print."""

    text: str
    kind: Literal["lead", "body", "note"] = "body"


@dataclass(frozen=True)
class Caveat:
    """How far to trust the answer. A terminal gets it on stderr, also beside JSON."""

    text: str

    @classmethod
    def of(cls, note: Note) -> Self:
        return cls(wording.note(note))


@dataclass(frozen=True)
class Target:
    text: str
    gap: str | None = None
    """The figure less its target, with a sign. None where there is no verdict."""
    is_higher_better: bool = True


@dataclass(frozen=True)
class Fact:
    """A named figure. A page shows it as a tile if it has `tile`, the figure at its shortest."""

    label: str
    text: str
    detail: str = ""
    target: Target | None = None
    tile: str | None = None
    unit: str = ""
    meaning: str = ""

    @property
    def line(self) -> str:
        line = f"{self.text} {self.unit}".strip() + (f" ({self.detail})" if self.detail else "")
        return f"{line}, target {self.target.text}" if self.target else line


@dataclass(frozen=True)
class Facts:
    facts: Sequence[Fact]

    @classmethod
    def of(cls, texts: Mapping[str, str | None]) -> Self:
        """From texts keyed by label, without those that are empty."""
        return cls([Fact(label, text) for label, text in texts.items() if text])


@dataclass(frozen=True)
class Table:
    """One with no rows is not shown."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    total: Sequence[Cell] | None = None
    details: Sequence[str] = ()
    """Columns of long text. In print they stand outside the grid, named by the first column."""
    note: str = ""
    name: str = ""
    """Of its download, if not its title."""
    most_printed: int | None = None
    """The most rows shown where a table can't be scrolled."""
    rest: str = ""
    """Says how to see the rows past `most_printed`."""
    picks: Sequence[Pick] = ()
    """What a click on each row tells the page."""
    row_count: int | None = None
    """How many rows there are, if `rows` has only the first."""
    download: "Callable[[], Table] | None" = None
    """Loads more rows than `rows` has, when someone asks for the file."""
    download_count: int | None = None
    """How many rows `download` gives, if not all."""

    @classmethod
    def of(cls, title: str, rows: Rows, **options: Any) -> Self:
        """From rows keyed by heading, without the columns that none of them fills."""
        rows = list(rows)
        names = dict.fromkeys(name for row in rows for name in row)
        header = [name for name in names if any(text_of(row.get(name, "")) for row in rows)]
        cells = [[row.get(name, "") for name in header] for row in rows]
        return cls(title, header, cells, **options)

    @property
    def all_rows(self) -> list[Sequence[Cell]]:
        return [*self.rows, *([self.total] if self.total else [])]

    @property
    def columns(self) -> list[tuple[str, Sequence[Cell]]]:
        rows = self.all_rows
        return [(name, [row[at] for row in rows]) for at, name in enumerate(self.header)]

    @property
    def sheet_columns(self) -> list[tuple[str, Sequence[Cell]]]:
        return [part for column in self.columns for part in for_sheet(*column)]


_Items = TypeVar("_Items", bound=Any)


def long_table(items: _Items, lay_out: Callable[[_Items], Table], of: int | None = None) -> Table:
    """Lays out the items that a page shows, and the rest only when someone downloads them.

    `items` is a list or a data frame. `of` is how many there are, if these are only the first.
    """
    return replace(
        lay_out(items[:MOST_ROWS]),
        row_count=of or len(items),
        download=lambda: lay_out(items),
        download_count=len(items),
    )


@dataclass(frozen=True)
class Chart:
    title: str
    draw: Callable[[], Any]
    """Makes the Altair chart. Only a renderer with pictures calls it."""
    figures: Table | None = None
    """Stands in for it where there are no pictures. None if a table nearby has them."""
    note: str = ""
    pick: Pick | None = None
    """Makes it clickable. A click tells the page this, and the fields of `chart_style.pickable`."""


@dataclass(frozen=True)
class Lines:
    """Lines that are shown as they are: commands to run, or an excerpt of a log."""

    title: str
    lines: Sequence[str]
    language: str | None = "bash"


@dataclass(frozen=True)
class Details:
    """Blocks that a page folds away until they are asked for."""

    title: str
    blocks: "Blocks"


@dataclass(frozen=True)
class SideBySide:
    """Blocks in columns on a page, and one after the other elsewhere."""

    columns: "Sequence[Blocks]"
    widths: Sequence[int] | None = None


Printed = Verdict | Heading | Paragraph | Caveat | Facts | Table | Chart | Lines
Block = Printed | Details | SideBySide
Blocks = Sequence[Block]


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Blocks
    as_of: str | None = None
    """Given where it is not of the document's period."""


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str
    banner: str | None
    """Goes on every page and sheet."""
    opening: Blocks
    sections: Sequence[Section]


def for_print(blocks: Iterable[Block], *, has_pictures: bool = False) -> Iterator[Printed]:
    """The blocks as a medium shows them that can't fold, scroll or be clicked."""
    for block in blocks:
        match block:
            case Details():
                inner = list(for_print(block.blocks, has_pictures=has_pictures))
                yield from [Heading(block.title), *inner] if inner else []
            case SideBySide():
                for column in block.columns:
                    yield from for_print(column, has_pictures=has_pictures)
            case Chart() if not has_pictures:
                yield from for_print([block.figures] if block.figures else [])
            case Table():
                yield from _printed_table(block) if block.rows else []
            case Facts(facts=[]) | Lines(lines=[]):
                pass
            case Verdict(text="") | Paragraph(text="") | Caveat(text=""):
                pass
            case _:
                yield block


def _printed_table(table: Table) -> Iterator[Printed]:
    shown = table.rows[: table.most_printed]
    yield replace(table, rows=shown)
    if left_out := (table.row_count or len(table.rows)) - len(shown):
        yield Paragraph(
            f"And {left_out:,} more" + (f"; {table.rest}." if table.rest else "."), "note"
        )
    if table.note:
        yield Paragraph(table.note, "note")


def one_line(text: str) -> str:
    """Without line breaks, or characters that XML forbids or that reorder their neighbours."""
    return _UNPRINTABLE.sub("\ufffd", re.sub(r"\s+", " ", text)).strip()


def code_spans(text: str) -> list[tuple[str, bool]]:
    """A paragraph in pieces, each with whether it is a command."""
    pieces = re.split(r"(?<!`)`([^`]+)`(?!`)", one_line(text))
    return [(piece, bool(position % 2)) for position, piece in enumerate(pieces) if piece]
