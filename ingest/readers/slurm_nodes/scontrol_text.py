"""`scontrol show node`, with a paragraph for each node or, under -o, a line."""

import re
from collections.abc import Iterator

from fleetgauge.ingest.options import ReadOptions
from fleetgauge.ingest.reader import Reader, Reading, Rows
from fleetgauge.ingest.readers.slurm_nodes.snapshot import SeenNode, snapshot_rows
from fleetgauge.ingest.text.content import Head

_FIRST_LINE = re.compile(r"\s*NodeName=")
_PAIR = re.compile(r"(?<!\S)(\w+)=(\S*)")
_FREE_TEXT = re.compile(r"(?<!\S)(?:Reason|Comment|Extra)=")
_STAMP = re.compile(r" ?\[([^\[\]@\s]*(?:@[^\[\]@\s]*)?)@(\d[^\[\]@]*|Unknown)\]")
_AFTER_REASON = re.compile(r"\s(?:Comment|Extra|InstanceId|InstanceType|ReservationName)=")


def _detect(head: Head, options: ReadOptions) -> bool:
    # slurm.conf has NodeName= lines too, but never the load.
    starts = any(_FIRST_LINE.match(line) for line in head.lines[:3])
    return starts and any(key in head.text for key in ("CfgTRES=", "CPUAlloc=", "CPULoad="))


def _read(reading: Reading) -> Iterator[Rows]:
    nodes = [_node(line, text) for line, text in _paragraphs(reading)]
    if not nodes:
        raise reading.refuse("no line starts with NodeName=; export it with scontrol show node")
    yield from snapshot_rows(reading, nodes)


def _paragraphs(reading: Reading) -> Iterator[tuple[int, str]]:
    first, lines = 0, list[str]()
    for number, line in reading.lines():
        if _FIRST_LINE.match(line):
            if first:
                yield first, "\n".join(lines)
            first, lines = number, []
        lines.append(line.strip())
    if first:
        yield first, "\n".join(lines)


def _node(line: int, text: str) -> SeenNode:
    # Free text such as a reason can look like `Key=value`, so only the text before it is parsed.
    pairs = dict(reversed(_PAIR.findall(_FREE_TEXT.split(text, maxsplit=1)[0])))
    if "State" not in pairs:
        return SeenNode(line=line, text=text, problem="the node has no State; is the file cut?")
    reason, set_by, reason_at = _reason(text)
    return SeenNode(
        line=line,
        text=text,
        name=pairs["NodeName"],
        state=pairs["State"],
        reason=reason,
        reason_at=reason_at,
        set_by=set_by,
        gres=pairs.get("Gres"),
        tres=pairs.get("CfgTRES"),
        facts={"partitions": pairs.get("Partitions"), "features": pairs.get("AvailableFeatures")},
    )


def _reason(text: str) -> tuple[str, str | None, str | None]:
    """The reason, and the user and time from the `[user@time]` that ends its first line."""
    start = _FREE_TEXT.search(text)
    if not start or start[0] != "Reason=":
        return "", None, None
    rest = text[start.end() :]
    if stamp := _STAMP.search(rest):
        return " ".join(rest[: stamp.start()].split()), stamp[1], stamp[2]
    reason = _AFTER_REASON.split(rest.partition("\n")[0])[0].strip()
    return "" if reason == "(null)" else reason, None, None


READER = Reader("scontrol-nodes", _detect, _read)
