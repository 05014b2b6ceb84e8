"""`sinfo`, in any layout whose header names the nodes and their state or reason."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

from fleetgauge.ingest.options import ReadOptions
from fleetgauge.ingest.reader import Reader, Reading, Rows
from fleetgauge.ingest.readers.slurm_nodes import columns, hosts
from fleetgauge.ingest.readers.slurm_nodes.snapshot import SeenNode, snapshot_rows
from fleetgauge.ingest.text.content import Head

_EXPORT = "sinfo -N -o '%N|%T|%H|%u|%E'"
_TITLE = re.compile(r"[A-Z_:()/]*")
# squeue and the plain tables can be in capitals too.
_OTHERS_TITLES = {"JOBID", "JOB_ID", "START", "START_TIME", "STARTED_AT", "GPUS"}
# The date that -l prints first, and a partition with no nodes.
_FILLER = re.compile(r"\s*|\w{3} \w{3} +\d+ \d\d:\d\d:\d\d \d{4}\s*|.*[ |]0[ |]+n/a[ |]*")
_DEFAULT_REASON_WIDTH = 20


@dataclass(frozen=True)
class _Layout:
    names: Sequence[str]
    delimiter: str | None

    @classmethod
    def of(cls, header: str) -> Self | None:
        if "NODELIST" not in header and "HOSTNAMES" not in header:
            return None
        delimiter = "|" if "|" in header else None
        titles = [title.strip() for title in header.split(delimiter)]
        is_sinfo = (
            all(_TITLE.fullmatch(title) for title in titles)
            and {"NODELIST", "HOSTNAMES"} & set(titles)
            and {"STATE", "REASON"} & set(titles)
            and not _OTHERS_TITLES & set(titles)
        )
        return cls([title.lower() for title in titles], delimiter) if is_sinfo else None


def _detect(head: Head, options: ReadOptions) -> bool:
    return any(_Layout.of(line[:1000]) for line in head.lines[:3])


def _read(reading: Reading) -> Iterator[Rows]:
    listed = list(_listed(reading))
    expanded = hosts.expand(reading, (row.name for row in listed))
    # A node is listed once for each of its partitions.
    nodes: dict[object, SeenNode] = {}
    for row in listed:
        found = expanded[row.name]
        if row.problem or not found.names:
            problem = row.problem or found.problem or "it names no node"
            nodes[row.line] = replace(row, problem=problem)
        for name in found.names:
            key = (row.cluster, name, row.state, row.reason, row.reason_at)
            nodes.setdefault(key, replace(row, name=name))
    if any(node.state is None for node in nodes.values()):
        reading.warn(
            f"it has no states, so a node that is still draining counts as down; {_EXPORT} has them"
        )
    yield from snapshot_rows(reading, list(nodes.values()))


def _listed(reading: Reading) -> Iterator[SeenNode]:
    given = reading.options.columns
    delimiter = "|" if "|" in reading.head.lines[0] else " "
    layout, cluster = _Layout.of(delimiter.join(given).upper()), None
    for number, line in reading.lines():
        if line.startswith("CLUSTER: "):
            cluster = line.removeprefix("CLUSTER: ").strip()
        elif header := _Layout.of(line):
            layout = header
        elif layout and not _FILLER.fullmatch(line):
            row = SeenNode(line=number, text=line, cluster=cluster)
            try:
                cells = columns.split_around_reason(line, layout.names, layout.delimiter)
            except ValueError as error:
                yield replace(row, problem=str(error))
            else:
                yield _with_cells(row, cells, is_fixed_width=layout.delimiter is None)
    if layout is None:
        raise reading.refuse(
            f"it has no header with NODELIST and STATE; export it with {_EXPORT}, or name its "
            "columns with --columns"
        )


def _with_cells(row: SeenNode, cells: dict[str, str], *, is_fixed_width: bool) -> SeenNode:
    reason, set_by = cells.get("reason", ""), cells.get("user", "").partition("(")[0]
    reason = "" if reason in ("none", "(null)") else reason
    # With no state, only a reason shows that a node is out.
    no_state = None if reason else "IDLE"
    return replace(
        row,
        cluster=row.cluster or cells.get("cluster"),
        name=cells.get("nodelist") or cells.get("hostnames", ""),
        state=cells.get("state", no_state),
        reason=reason,
        # The cut may have fallen after a space.
        reason_is_cut=is_fixed_width and len(reason) >= _DEFAULT_REASON_WIDTH - 1,
        reason_at=cells.get("timestamp"),
        set_by=None if set_by == "Unknown" else set_by,
        # A column of fixed width may have lost the count.
        gres=None if is_fixed_width else cells.get("gres"),
    )


READER = Reader("sinfo", _detect, _read)
