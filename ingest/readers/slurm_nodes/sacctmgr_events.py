"""`sacctmgr show event`: one row for each spell in which a node had one state and reason."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import Self

from fleetgauge.ingest.options import ReadOptions
from fleetgauge.ingest.reader import Reader, Reading, Rows
from fleetgauge.ingest.readers.slurm_nodes import columns
from fleetgauge.ingest.readers.slurm_nodes.states import state_columns
from fleetgauge.ingest.tables.slurm_node_states import TABLE as NODE_STATES
from fleetgauge.ingest.text.content import Head

_FORMAT = "format=Cluster,NodeName,Start,End,State,StateRaw,User,Reason"
_OTHER_NAMES = {"timestart": "start", "timeend": "end", "node": "nodename"}
_NEEDED = {"nodename": "NodeName", "start": "Start", "end": "End"}
_HEADER = re.compile(r"(?=.*\bNode ?Name\b)(?=.*\b(Time ?Start|StateRaw)\b)", re.IGNORECASE)


@dataclass(frozen=True)
class _Layout:
    names: Sequence[str]
    spans: Sequence[slice] = ()
    """Where each column is, if they are of fixed width."""

    @classmethod
    def of(cls, header: str, next_line: str) -> Self | None:
        if not _HEADER.match(header):
            return None
        if "|" in header:
            return cls(_names(header.split("|")))
        if not columns.is_ruler(next_line):
            return None
        spans = columns.ruled_spans(next_line)
        return cls(_names([header[span] for span in spans]), spans)

    def cells(self, line: str) -> dict[str, str]:
        if self.spans:
            return dict(zip(self.names, columns.cut_at(line, self.spans), strict=True))
        return columns.split_around_reason(line, self.names, "|")


def _names(headers: Sequence[str]) -> list[str]:
    bare = [re.sub(r"[\W_]", "", header.lower()) for header in headers]
    return [_OTHER_NAMES.get(name, name) for name in bare]


def _detect(head: Head, options: ReadOptions) -> bool:
    if options.columns:
        return _HEADER.match(",".join(options.columns)) is not None
    lines = [line[:1000] for line in head.lines[:5]]
    return not head.is_json and any(_Layout.of(*pair) for pair in pairwise([*lines, ""]))


def _read(reading: Reading) -> Iterator[Rows]:
    yield reading.records(NODE_STATES, _events(reading))


def _events(reading: Reading) -> Iterator[dict[str, object]]:
    layout = None
    if reading.options.columns:
        layout = _checked(reading, _Layout(_names(reading.options.columns)), None)
    for (number, line), (_, next_line) in pairwise(chain(reading.lines(), [(0, "")])):
        # Exports that were joined repeat the header, and not always the same one.
        if header := _Layout.of(line, next_line):
            layout = _checked(reading, header, number)
        elif layout and line.strip() and not columns.is_ruler(line):
            source = {"source_line": number, "source_text": line}
            try:
                cells = layout.cells(line)
            except ValueError as error:
                yield source | {"source_problem": str(error)}
                continue
            # A row with no node records the cluster's capacity.
            if cells["nodename"]:
                yield source | _event(reading, cells, is_fixed_width=bool(layout.spans))
    if layout is None:
        raise reading.refuse(
            f"it has no header of sacctmgr's; export it with -P {_FORMAT}, or name its columns "
            "with --columns"
        )


def _checked(reading: Reading, layout: _Layout, line: int | None) -> _Layout:
    for name, field in _NEEDED.items():
        if name not in layout.names:
            raise reading.refuse(f"it lacks the column {field}; export it with {_FORMAT}", line)
    return layout


def _event(reading: Reading, cells: dict[str, str], *, is_fixed_width: bool) -> dict[str, object]:
    reason, bits = cells.get("reason", ""), cells.get("stateraw", "")
    is_cut = is_fixed_width and reason.endswith("+")
    reading.has_local_times |= bool(re.search(r"T\d\d:\d\d:\d\d$", cells["start"]))
    if is_cut:
        reading.warn("some reasons are cut short, which can hide their class; export with -P")
    state = state_columns(
        cells.get("state") or ("" if bits else "DRAIN"),
        reason.removesuffix("+") if is_cut else reason,
        int(bits) if re.fullmatch("[0-9]{1,10}", bits) else None,
    )
    # Slurm writes a row only once the node is out of service, but with the state that it had as
    # its last job left.
    if state["condition"] in ("draining", "in_use", "idle", "not_responding"):
        state["condition"] = "drained"
    return state | {
        "origin": "event",
        "cluster": _cluster(reading, cells.get("cluster", "")),
        "node": cells["nodename"],
        "state": cells.get("state"),
        "started_at": cells["start"],
        "ended_at": cells["end"],
        "reason_is_cut": is_cut,
        "set_by": cells.get("user", "").partition("(")[0],
    }


def _cluster(reading: Reading, name: str) -> str | None:
    if not name.endswith("+"):
        return name
    if not reading.options.cluster:
        raise reading.refuse(f"the cluster '{name}' is cut short; add --cluster, or export with -P")
    return None


READER = Reader("sacctmgr-events", _detect, _read)
