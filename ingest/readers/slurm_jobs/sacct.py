"""The text that `sacct` prints: parsable or of fixed width, with a header or with --columns."""

import re
from collections.abc import Iterator

from fleetgauge.ingest.errors import UnknownFileError
from fleetgauge.ingest.options import ReadOptions
from fleetgauge.ingest.reader import Reader, Reading, Rows
from fleetgauge.ingest.readers.slurm_jobs import fields
from fleetgauge.ingest.readers.slurm_jobs.attempts import as_jobs
from fleetgauge.ingest.readers.slurm_jobs.delimited import split_delimited
from fleetgauge.ingest.readers.slurm_jobs.fixed_width import split_fixed_width
from fleetgauge.ingest.readers.slurm_jobs.layout import (
    Layout,
    are_sacct_names,
    find_layout,
    stated_names,
)
from fleetgauge.ingest.readers.slurm_jobs.resaved import find_resaved, restore
from fleetgauge.ingest.tables.jobs import STATES
from fleetgauge.ingest.text.content import Head

_DURATION_OR_EXIT_CODE = re.compile(r"(\d+-)?\d+:\d+(:\d+)?")


def _detect(head: Head, options: ReadOptions) -> bool:
    if head.is_json or options.map:
        return False
    if options.columns:
        return are_sacct_names(stated_names(options))
    return bool(find_layout(head, options) or find_resaved(head)) or _lacks_its_header(head)


def _lacks_its_header(head: Head) -> bool:
    cells = head.lines[0].split("|") if head.lines else []
    return (
        any(cell.split(" ")[0] in STATES for cell in cells)
        and any(map(fields.JOB_OR_STEP_ID.fullmatch, cells))
        and any(_DURATION_OR_EXIT_CODE.fullmatch(cell) or "cpu=" in cell for cell in cells)
    )


def _read(reading: Reading) -> Iterator[Rows]:
    layout = _usable_layout(reading)
    if "alloctres" not in layout.names:
        reading.warn("it has no AllocTRES, so its jobs' GPUs are unknown; add that to sacct's -o")
    split = split_fixed_width if layout.spans else split_delimited
    yield as_jobs(reading, split(reading, layout), "sacct")


def _usable_layout(reading: Reading) -> Layout:
    layout = find_layout(reading.head, reading.options)
    if layout is None and (resaved := find_resaved(reading.head)):
        layout = restore(reading, resaved)
    if layout is None and reading.options.columns:
        raise reading.refuse(
            f"its lines do not have the {len(reading.options.columns)} fields that --columns "
            "names; give the list that followed sacct's -o, and export with -P"
        )
    if layout is None:
        raise reading.refuse(
            "it has no sacct header; add --columns with the list that followed sacct's -o"
        )
    names = set(layout.names)
    times = len(names & {"start", "end"}) + bool(names & {"elapsed", "elapsedraw"})
    if "state" not in names or times < 2:
        # What a bare `sacct` prints holds no attempt, so in a folder it is passed over.
        raise UnknownFileError(
            reading.name,
            "it is sacct output, but needs State and two of Start, End and Elapsed; export with "
            + fields.EXPORT,
        )
    return layout


READER = Reader("sacct", _detect, _read)
