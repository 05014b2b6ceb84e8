"""A document as Markdown, for a wiki or a ticket. A chart becomes the table of its figures."""

import re

from fleetgauge.app.document.blocks import (
    Caveat,
    Document,
    Facts,
    Heading,
    Lines,
    Paragraph,
    Printed,
    Table,
    Verdict,
    code_spans,
    for_print,
    one_line,
)
from fleetgauge.app.document.cells import Cell, Word, are_numbers, text_of

# What starts markup in CommonMark or on GitHub: also maths, emoji, mentions and bare links.
_MARKUP = re.compile(
    r"[\\`*\[\]<>|&~$#@{}]|(?<![^\W_])_|_(?![^\W_])|:(?=[/a-z+-])|(?<=www)\.", re.IGNORECASE
)
_LIST_START = re.compile(r"^([0-9]*)([-+=]|(?<=[0-9])[.)])")


def render(document: Document) -> bytes:
    parts = [f"# {_text(document.title)}", _sentences(document.subtitle.replace("`", "'"))]
    parts += [f"> **{_text(document.banner)}**"] if document.banner else []
    parts += map(_block, for_print(document.opening))
    for section in document.sections:
        parts.append(f"## {_text(section.title)}")
        parts += [f"*{_text(section.as_of)}.*"] if section.as_of else []
        parts += map(_block, for_print(section.blocks))
    return ("\n\n".join(filter(None, parts)) + "\n").encode()


def _block(block: Printed) -> str:
    match block:
        case Table():
            return _titled(block.title, _table(block))
        case Lines():
            return _titled(block.title, "\n".join(f"    {one_line(line)}" for line in block.lines))
        case Facts():
            return "\n".join(f"- **{_text(f.label)}:** {_inline(f.line)}" for f in block.facts)
        case Heading():
            return f"### {_text(block.text)}"
        case Caveat():
            return f"> **Note:** {_sentences(block.text)}"
        case Verdict() | Paragraph():
            return _sentences(block.text)
    return ""


def _titled(title: str, body: str) -> str:
    return f"### {_text(title)}\n\n{body}" if title else body


def _sentences(text: str) -> str:
    return _LIST_START.sub(r"\1\\\2", _inline(text))


def _inline(text: str) -> str:
    return "".join(f"`{part}`" if is_code else _escaped(part) for part, is_code in code_spans(text))


def _table(table: Table) -> str:
    lines = [
        [_text(name) for name in table.header],
        ["--:" if are_numbers(column) else "---" for _, column in table.columns],
        *([_cell(cell) for cell in row] for row in table.rows),
    ]
    if table.total:
        lines.append([f"**{text}**" if text else "" for text in map(_cell, table.total)])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _cell(cell: Cell) -> str:
    text = _text(text_of(cell))
    return f"**{text}**" if isinstance(cell, Word) and cell.tone in ("good", "bad") else text


def _text(text: str) -> str:
    return _escaped(one_line(text))


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text)
