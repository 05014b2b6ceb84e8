"""`nvidia-smi -q`: an indented tree of `name : value` lines, once or from a loop."""

import re
from collections.abc import Iterator

from fleetgauge.ingest import limits
from fleetgauge.ingest.options import ReadOptions
from fleetgauge.ingest.reader import Reader, Reading, Rows
from fleetgauge.ingest.readers.gpu_tools.clock import warn_if_cut
from fleetgauge.ingest.readers.gpu_tools.documents import Leaves, Record, Snapshot, document_rows
from fleetgauge.ingest.readers.gpu_tools.markers import unreachable_gpu
from fleetgauge.ingest.text.content import Head

_BANNER = re.compile(r"=+NVSMI LOG=+")
_GPU = re.compile(r"GPU ([0-9A-Fa-f]+:[0-9A-Fa-f:]+\.[0-7])")


def _detect(head: Head, options: ReadOptions) -> bool:
    # When a GPU is lost, older drivers print only that error, whatever the command.
    others = [line.strip() for line in head.lines[:20] if not unreachable_gpu(line)]
    return not others or any(_BANNER.fullmatch(line) for line in others[:3])


def _read(reading: Reading) -> Iterator[Rows]:
    warn_if_cut(reading)
    return document_rows(reading, _records(reading))


def _records(reading: Reading) -> Iterator[Record]:
    snapshot = Snapshot(Leaves(1))
    parents: list[tuple[int, str]] = []
    for number, line in reading.lines():
        # Text pasted from a ticket has spaces that don't break.
        text = line.replace("\N{NO-BREAK SPACE}", " ").strip()
        indent = len(line) - len(line.lstrip())
        name, _, value = (part.strip() for part in text.partition(" :"))
        if not text:
            continue
        if indent and snapshot.gpus:
            parents = [*(parent for parent in parents if parent[0] < indent), (indent, name)]
            if len(parents) > limits.NESTING_LEVELS:
                cause = f"it is nested over {limits.NESTING_LEVELS} levels deep"
                raise reading.refuse(f"{cause}; is this the right file?", number)
            if value:
                snapshot.gpus[-1].add("/".join(name for _, name in parents), value)
        elif heading := _GPU.fullmatch(text):
            snapshot.gpus.append(Leaves(number))
            snapshot.gpus[-1].add("pci.bus_id", heading[1])
            parents.clear()
        elif unreachable := unreachable_gpu(text):
            yield {"source_line": number, **unreachable}
        elif name == "Timestamp" or _BANNER.fullmatch(text):
            yield from snapshot.records()
            snapshot = Snapshot(Leaves(number))
            snapshot.shared.add(name, value)
        elif indent:
            problem = "it is under no `GPU <address>` line"
            yield {"source_line": number, "source_text": line, "source_problem": problem}
        else:
            snapshot.shared.add(name, value)
    yield from snapshot.records()


READER = Reader("nvidia-smi-text", _detect, _read)
