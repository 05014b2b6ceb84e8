"""Blocks in a terminal. Answers go to stdout and caveats to stderr. No text is taken for markup."""

import re
import shutil
import sys
from collections.abc import Iterable

from rich import box
from rich import table as rich_table
from rich.console import Console
from rich.text import Text

from fleetgauge.app.document.blocks import (
    Block,
    Caveat,
    Facts,
    Heading,
    Lines,
    Paragraph,
    Printed,
    Table,
    Verdict,
    for_print,
)
from fleetgauge.app.document.cells import are_numbers, text_of

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_PIPE_WIDTH = 10_000
_LABEL_WIDTH = 20


def show(blocks: Iterable[Block]) -> None:
    printed = list(for_print(blocks))
    last = None
    for block in printed:
        if not isinstance(block, Caveat):
            if last and not _runs_on(last, block):
                say()
            _print(block)
            last = block
    show_caveats(printed)


def show_caveats(blocks: Iterable[Block]) -> None:
    for text in dict.fromkeys(b.text for b in for_print(blocks) if isinstance(b, Caveat)):
        tell(f"Warning: {text}")


def say(text: str = "", style: str = "") -> None:
    _console().print(Text(printable(text), style), soft_wrap=True)


def tell(text: str) -> None:
    """A line on stderr."""
    print(printable(text), file=sys.stderr, flush=True)


def printable(text: object) -> str:
    """Text with its terminal escapes spelled out."""
    return _CONTROL_CHARACTERS.sub(lambda found: f"\\x{ord(found[0]):02x}", str(text))


def _runs_on(last: Printed, block: Printed) -> bool:
    if isinstance(block, Paragraph) and block.kind != "lead":
        return isinstance(last, Verdict | Heading | Paragraph) or block.kind == "note"
    return isinstance(last, Heading) or (isinstance(last, Facts) and isinstance(block, Facts))


def _print(block: Printed) -> None:
    match block:
        case Verdict() | Heading():
            say(block.text, "bold")
        case Paragraph():
            say(block.text)
        case Facts():
            width = max(_LABEL_WIDTH, *(len(fact.label) for fact in block.facts))
            for fact in block.facts:
                say(f"  {fact.label:<{width}} {fact.line}")
        case Lines():
            _print_title(block.title)
            for line in block.lines:
                say(f"  {line}")
        case Table():
            _print_title(block.title)
            _print_table(block)


def _print_title(title: str) -> None:
    if title:
        say(title, "bold")


def _print_table(table: Table) -> None:
    """Long text follows the grid, under its heading, after the first cell of its row."""
    columns = [(name, column) for name, column in table.columns if name not in table.details]
    grid = rich_table.Table(
        box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0)
    )
    for name, column in columns:
        grid.add_column(
            Text(printable(name)),
            justify="right" if are_numbers(column) else "left",
            overflow="fold",
        )
    for row in zip(*(column for _, column in columns), strict=True):
        grid.add_row(*(Text(printable(text_of(cell))) for cell in row))
    _console().print(grid)
    for name, column in table.columns:
        if name in table.details:
            pairs = zip(map(text_of, columns[0][1]), map(text_of, column), strict=True)
            say()
            _print(Lines(name, [f"{row}: {text}" for row, text in pairs if text]))


def _console() -> Console:
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else _PIPE_WIDTH
    return Console(width=width, markup=False, highlight=False, emoji=False)
