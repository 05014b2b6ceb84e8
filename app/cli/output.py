"""Answers go to stdout, and everything else to stderr. Users' text is never taken for markup."""

import json
import math
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, is_dataclass
from datetime import date, time, timedelta
from decimal import Decimal
from threading import Timer

from rich.console import Console

from fleetgauge.app import wording
from fleetgauge.app.document import as_terminal
from fleetgauge.app.document.as_terminal import printable as printable
from fleetgauge.app.document.as_terminal import say as say
from fleetgauge.app.document.as_terminal import tell as tell
from fleetgauge.app.document.blocks import Block
from fleetgauge.warehouse.progress import Progress

_LONG_STEP_S = 2


def answer(
    blocks: Iterable[Block],
    document: object = None,
    *,
    as_json: bool = False,
    simulated: bool = False,
) -> None:
    """Print the blocks or, in their place, a result as JSON. Either way the caveats follow."""
    if as_json:
        print_json(document)
        as_terminal.show_caveats(blocks)
    else:
        if simulated:
            say(wording.SIMULATED, "yellow")
        as_terminal.show(blocks)


def warn(text: str) -> None:
    tell(f"Warning: {text}")


def complain(error: object) -> None:
    tell(f"Error: {error}")


def print_json(document: object) -> None:
    print(json.dumps(_as_json(document), indent=2, allow_nan=False))


@contextmanager
def showing_progress() -> Iterator[Progress]:
    """A live bar on a terminal. Elsewhere, such as in cron's mail, a line per long step."""
    if not sys.stderr.isatty():
        with closing(_StepLines()) as lines:
            yield lines
        return
    from rich import progress as rich_progress

    columns = (
        rich_progress.SpinnerColumn(),
        rich_progress.TextColumn("{task.description}", markup=False),
        rich_progress.BarColumn(),
        rich_progress.TimeElapsedColumn(),
    )
    with rich_progress.Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task("Starting", total=None)

        def report(step: str, done: int = 0, total: int | None = None) -> None:
            bar.tasks[0].total = total
            bar.update(task, description=printable(step), completed=done)

        yield report


class _StepLines:
    def __init__(self) -> None:
        self._step = ""
        self._timer: Timer | None = None

    def __call__(self, step: str, done: int = 0, total: int | None = None) -> None:
        if step != self._step:
            self.close()
            self._step, self._timer = step, Timer(_LONG_STEP_S, tell, [f"{step}..."])
            self._timer.start()

    def close(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer.join()


def _as_json(value: object) -> object:
    if is_dataclass(value) and not isinstance(value, type):
        value = asdict(value)
    match value:
        case dict():
            return {str(key): _as_json(item) for key, item in value.items()}
        case list() | tuple():
            return [_as_json(item) for item in value]
        case float() | Decimal():
            return float(value) if math.isfinite(value) else None
        case date() | time():
            return value.isoformat()
        case timedelta():
            return value.total_seconds()
        case None | int() | str():
            return value
        case _:
            return str(value)
