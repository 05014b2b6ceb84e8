"""Says what became of the files of an ingest: a few one by one, and many by format and cause."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from fleetgauge.app import wording
from fleetgauge.app.cli import output
from fleetgauge.app.topics.data_quality.files import FEW_FILES
from fleetgauge.warehouse import DataError, Workspace
from fleetgauge.warehouse.store.manifest import Source
from fleetgauge.warehouse.store.rejects import rejects_of

if TYPE_CHECKING:
    from fleetgauge.ingest import FileOutcome

_FEW_ALIKE = 3
_MOST_CAUSES = 8
# What differs between two messages with one cause: quoted cells, and words with a digit.
_PARTICULARS = re.compile(r"(?<!\w)'[^']*'|\S*\d\S*")
_PLACES = re.compile(r"^, line \d+|(?<=line #) and # more,")

Said = tuple[str, str]
"""A file, and a message that starts with its name."""


def report_problems(outcomes: Sequence["FileOutcome"], workspace: Path) -> None:
    """Refusals come last, where they are seen."""
    warned = [(o.file, f"{o.file}: {warning}.") for o in outcomes for warning in o.warnings]
    rejected = [
        (o.file, f"{o.file}: {_rejects(o.source, workspace)}")
        for o in outcomes
        if o.source and o.source.rejects_file
    ]
    skipped = [(o.file, o.error) for o in outcomes if o.error and o.status == "skipped"]
    refused = [(o.file, o.error) for o in outcomes if o.error and o.status == "refused"]
    is_many = len(outcomes) > FEW_FILES
    _by_cause(skipped, lambda text: output.tell(f"Skipped {text}"), is_many)
    _by_cause(warned, output.warn, is_many)
    _by_cause(rejected, output.warn, is_many)
    if len(refused) > FEW_FILES:
        _by_cause(refused, output.complain, is_many)
    else:
        for _, message in refused:
            output.complain(message)


def _rejects(source: Source, workspace: Path) -> str:
    first = ""
    with suppress(DataError), closing(rejects_of(Workspace(workspace), source)) as rejects:
        if reject := next(rejects, None):
            first = f" The first is on line {reject.line}: {reject.reason}."
    return (
        f"{source.rejected:,} row(s) rejected; see {workspace / str(source.rejects_file)}.{first}"
    )


def _by_cause(said: Sequence[Said], say: Callable[[str], None], is_many: bool) -> None:
    alike: dict[str, list[Said]] = defaultdict(list)
    for file, message in said:
        text = message.removeprefix(file)
        if is_many:
            text = _PLACES.sub("", _PARTICULARS.sub("#", _PLACES.sub("", text)))
        alike[text].append((file, message))
    groups = list(alike.values())
    if is_many:
        groups.sort(key=len, reverse=True)
    shown = _MOST_CAUSES if is_many and len(groups) > _MOST_CAUSES + 1 else len(groups)
    for group in groups[:shown]:
        file, message = group[0]
        others = len({name for name, _ in group}) - 1
        if others >= (1 if is_many else _FEW_ALIKE):
            line, _, cause = message.removeprefix(file).partition(": ")
            say(f"{file}{line}, and likewise {wording.counted(others, 'more file')}: {cause}")
        else:
            for _, message in group:
                say(message)
    if rest := groups[shown:]:
        files = wording.counted(len({file for group in rest for file, _ in group}), "file")
        say(f"{files} more, for {len(rest):,} other causes; --json lists each.")


def print_summary(outcomes: Sequence["FileOutcome"], workspace: Path) -> None:
    counts = Counter[str](outcome.status for outcome in outcomes)
    order = ("ingested", "replaced", "unchanged", "skipped", "refused")
    results = ", ".join(f"{counts[status]:,} {status}" for status in order if counts[status])
    more = " --json lists each file." if len(outcomes) > FEW_FILES else ""
    files = wording.counted(len(outcomes), "file")
    output.say(f"\n{files}: {results}. The workspace is {Workspace(workspace).root}.{more}", "bold")
