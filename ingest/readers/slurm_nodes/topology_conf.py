"""topology.conf, of switches or of blocks, and `scontrol show topology`, which looks like it."""

import re
from collections.abc import Iterator
from dataclasses import replace

from fleetgauge.ingest.options import ReadOptions
from fleetgauge.ingest.reader import Reader, Reading, Rows
from fleetgauge.ingest.readers.slurm_nodes.topology import Group, topology_rows
from fleetgauge.ingest.text.content import Head

_FIRST_SETTING = re.compile(r"\s*(SwitchName|BlockName|BlockSizes)\s*=", re.IGNORECASE)
_PAIR = re.compile(r'(?<!\S)(\w+)\s*=("[^"]*"|\s*[^\s=]+(?!\S)|)')


def _detect(head: Head, options: ReadOptions) -> bool:
    first = re.search(r"^[ \t]*[^#\s].*", head.text, re.MULTILINE)
    return first is not None and _FIRST_SETTING.match(first[0]) is not None


def _read(reading: Reading) -> Iterator[Rows]:
    groups, sizes = [], None
    for line, text in _settings(reading):
        pairs = {key.lower(): value.strip('" \t') for key, value in _PAIR.findall(text)}
        kind = next((kind for kind in ("switch", "block") if f"{kind}name" in pairs), None)
        if _PAIR.sub("", text).strip() or not (kind or "blocksizes" in pairs):
            raise reading.refuse(
                f"'{text.strip()[:60]}' is no SwitchName, BlockName or BlockSizes setting; correct "
                "it, or give the output of scontrol show topology",
                line,
            )
        sizes = pairs.get("blocksizes", sizes)
        if kind:
            group = Group(line=line, topology="default", kind=kind, name=pairs[f"{kind}name"])
            nodes, switches = (pairs.get(key, "") for key in ("nodes", "switches"))
            groups.append(replace(group, nodes=nodes, switches=switches))
    sized = [replace(g, block_sizes=sizes) if g.kind == "block" else g for g in groups]
    yield from topology_rows(reading, sized)


def _settings(reading: Reading) -> Iterator[tuple[int, str]]:
    """Lines without their comments, and joined where one ends in a backslash."""
    first, pieces = 0, list[str]()
    for number, line in reading.lines():
        text = line.partition("#")[0].rstrip().replace("=(null)", "=")
        first = first if pieces else number
        pieces.append(text.removesuffix("\\"))
        if not text.endswith("\\") or number == reading.copy.line_count:
            if (setting := "".join(pieces)).strip():
                yield first, setting
            pieces = []


READER = Reader("topology-conf", _detect, _read)
