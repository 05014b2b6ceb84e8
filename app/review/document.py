"""What a review is made of. All text is plain, and each renderer escapes it for its own format."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, Self

import altair as alt

from fleetgauge.app.review.cells import Cell

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Paragraph:
    """A command in it stands between backticks."""

    text: str
    kind: Literal["lead", "body", "note", "warning"] = "body"


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    total: Sequence[Cell] | None = None
    details: Sequence[str] = ()
    """Columns of long text, which a page puts on a line of their own under each row."""

    @classmethod
    def of(
        cls, title: str, rows: Sequence[Mapping[str, Cell]], details: Sequence[str] = ()
    ) -> Self:
        """From rows keyed by heading, without the columns that none of them fills."""
        header = [name for name in rows[0] if any(row[name] != "" for row in rows)]
        return cls(title, header, [[row[name] for name in header] for row in rows], None, details)

    @property
    def all_rows(self) -> list[Sequence[Cell]]:
        return [*self.rows, *([self.total] if self.total else [])]


@dataclass(frozen=True)
class Chart:
    title: str
    draw: Callable[[], alt.LayerChart]
    figures: Table | None = None
    """Stands in for it where there are no pictures. None if a table nearby has them."""


Block = Paragraph | Table | Chart


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]
    as_of: str | None = None
    """Given where it is not of the review's week."""


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str
    banner: str | None
    """Goes on every page and sheet."""
    opening: Sequence[Paragraph]
    sections: Sequence[Section]


def one_line(text: str) -> str:
    """Without line breaks, or characters that XML forbids or that reorder their neighbours."""
    return _UNPRINTABLE.sub("\ufffd", re.sub(r"\s+", " ", text)).strip()


def code_spans(text: str) -> list[tuple[str, bool]]:
    """A paragraph in pieces, each with whether it is a command."""
    pieces = re.split(r"(?<!`)`([^`]+)`(?!`)", one_line(text))
    return [(piece, bool(position % 2)) for position, piece in enumerate(pieces) if piece]
