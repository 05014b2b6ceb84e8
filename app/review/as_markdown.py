"""The review as Markdown, for a wiki or a ticket. A chart becomes the table of its figures."""

import re

from fleetgauge.app.review.cells import Cell, Word, are_numbers, text_of
from fleetgauge.app.review.document import (
    Block,
    Chart,
    Document,
    Paragraph,
    Table,
    code_spans,
    one_line,
)

# What starts markup in CommonMark or on GitHub: also maths, emoji, mentions and bare links.
_MARKUP = re.compile(
    r"[\\`*\[\]<>|&~$#@{}]|(?<![^\W_])_|_(?![^\W_])|:(?=[/a-z+-])|(?<=www)\.", re.IGNORECASE
)
_LIST_START = re.compile(r"^([0-9]*)([-+=]|(?<=[0-9])[.)])")


def render(document: Document) -> bytes:
    parts = [
        f"# {_text(document.title)}",
        _paragraph(Paragraph(document.subtitle.replace("`", "'"))),
    ]
    parts += [f"> **{_text(document.banner)}**"] if document.banner else []
    parts += map(_block, document.opening)
    for section in document.sections:
        parts.append(f"## {_text(section.title)}")
        parts += [f"*{_text(section.as_of)}.*"] if section.as_of else []
        parts += map(_block, section.blocks)
    return ("\n\n".join(filter(None, parts)) + "\n").encode()


def _block(block: Block) -> str:
    if isinstance(block, Chart):
        return _table(block.figures) if block.figures else ""
    return _table(block) if isinstance(block, Table) else _paragraph(block)


def _paragraph(paragraph: Paragraph) -> str:
    text = "".join(
        f"`{piece}`" if is_code else _escaped(piece)
        for piece, is_code in code_spans(paragraph.text)
    )
    text = _LIST_START.sub(r"\1\\\2", text)
    return f"> **Note:** {text}" if paragraph.kind == "warning" else text


def _table(table: Table) -> str:
    columns = zip(*table.all_rows, strict=True)
    lines = [
        [_text(name) for name in table.header],
        ["--:" if are_numbers(column) else "---" for column in columns],
        *([_cell(cell) for cell in row] for row in table.rows),
    ]
    if table.total:
        lines.append([f"**{text}**" if text else "" for text in map(_cell, table.total)])
    grid = "\n".join(f"| {' | '.join(line)} |" for line in lines)
    return f"### {_text(table.title)}\n\n{grid}" if table.title else grid


def _cell(cell: Cell) -> str:
    text = _text(text_of(cell))
    return f"**{text}**" if isinstance(cell, Word) and cell.tone in ("good", "bad") else text


def _text(text: str) -> str:
    return _escaped(one_line(text))


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text)
