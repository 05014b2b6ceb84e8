"""Works out from the head of a sacct export which fields it has, and what divides them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from fleetgauge.ingest import limits
from fleetgauge.ingest.options import ReadOptions
from fleetgauge.ingest.readers.slurm_jobs import fields
from fleetgauge.ingest.text.content import Head

_LONGEST_DELIMITER = 16
_RULER = re.compile(r"-+( -+)+ ?")
# sacct has no such field, so these mark the plain table of jobs.
_PLAIN_GPUS = {"gpus", "gpucount", "numgpus"}


@dataclass(frozen=True)
class Layout:
    names: tuple[str, ...]
    """In lower case. After the delimiter that ends each line of `sacct -p` comes an empty one."""
    delimiter: str = ""
    spans: tuple[tuple[int, int], ...] = ()
    """Where each field starts and ends, in an export of fixed width."""
    header_lines: int = 0

    @property
    def used(self) -> dict[str, int]:
        """The fields that are read, and their positions."""
        return {name: self.names.index(name) for name in fields.USED if name in self.names}

    @property
    def id_field(self) -> str:
        return "jobid" if "jobid" in self.names else "jobidraw"


def find_layout(head: Head, options: ReadOptions) -> Layout | None:
    rows = limits.HEADER_SEARCH_ROWS
    lines = head.text.split("\n", rows)[:rows]
    for number, (line, below) in enumerate(zip(lines, [*lines[1:], ""], strict=True), start=1):
        if _RULER.fullmatch(below) and (layout := _fixed_width(line, below, number + 1)):
            return layout
        if layout := delimited_header(line, number):
            # Spaces beside the delimiter may be the header's alone.
            is_padded = layout.delimiter.strip() and layout.delimiter not in below
            return replace(layout, delimiter=layout.delimiter.strip()) if is_padded else layout
    names = stated_names(options)
    return _headerless(names, [line for line in lines if line]) if are_sacct_names(names) else None


def stated_names(options: ReadOptions) -> tuple[str, ...]:
    """`--columns` as it was given to `sacct -o`, where a field may have a width."""
    return tuple(name.split("%")[0].strip().lower() for name in options.columns)


def are_sacct_names(names: Sequence[str]) -> bool:
    """A few may be unknown, since new releases add fields."""
    named = [name for name in names if name]
    return (
        len(named) > 1
        and not {"jobid", "jobidraw"}.isdisjoint(named)
        and _PLAIN_GPUS.isdisjoint(re.sub(r"[\W_]", "", name) for name in named)
        and _known(named) >= 0.75 * len(named)
    )


def delimited_header(line: str, number: int) -> Layout | None:
    lowered = line.lower()
    if "jobid" not in lowered or len(line) > 100 * len(fields.KNOWN):
        return None
    delimiters = {
        line[len(first) : len(first) + length]
        for first in fields.KNOWN
        if lowered.startswith(first)
        for length in range(1, _LONGEST_DELIMITER + 1)
    }
    layouts = [
        Layout(names, delimiter, header_lines=number)
        for delimiter in sorted(delimiters - {""})
        if are_sacct_names(names := tuple(n.strip().lower() for n in line.split(delimiter)))
    ]
    return max(layouts, key=lambda x: (_known(x.names), len(x.delimiter)), default=None)


def _known(names: Sequence[str]) -> int:
    return sum(name in fields.KNOWN for name in names)


def _fixed_width(header: str, ruler: str, header_lines: int) -> Layout | None:
    spans = tuple(dashes.span() for dashes in re.finditer("-+", ruler))
    names = tuple(_uncut(header[start:end].strip().lower()) for start, end in spans)
    return Layout(names, "", spans, header_lines) if are_sacct_names(names) else None


def _uncut(name: str) -> str:
    """A heading is cut to its column's width, with no mark: `TimelimitR`."""
    completions = [known for known in fields.KNOWN if known.startswith(name)]
    return completions[0] if len(completions) == 1 else name


def _headerless(names: tuple[str, ...], lines: list[str]) -> Layout | None:
    """The delimiter under which most lines have these fields, with a job id in its place."""
    at = names.index(Layout(names).id_field)

    def fit(layout: Layout) -> int:
        rows = (line.split(layout.delimiter) for line in lines)
        return sum(
            len(row) == len(layout.names)
            and bool(layout.names[-1] or not row[-1])
            and fields.JOB_OR_STEP_ID.fullmatch(row[at]) is not None
            for row in rows
        )

    delimiters = sorted({"|", *islice(_punctuation(lines), 500)})
    layouts = [Layout(ending, d) for d in delimiters for ending in (names, (*names, ""))]
    best = max(layouts, key=lambda layout: (fit(layout), len(layout.delimiter)))
    return best if fit(best) else None


def _punctuation(lines: list[str]) -> Iterator[str]:
    """Candidate delimiters: each prefix of each run of punctuation, as empty fields repeat them."""
    for line in lines[:3]:
        for run in dict.fromkeys(re.findall(r"[\W_]+", line[:10_000])):
            yield from (run[:length] for length in range(1, _LONGEST_DELIMITER + 1)[: len(run)])
