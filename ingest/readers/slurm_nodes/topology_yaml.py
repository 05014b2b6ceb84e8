"""topology.yaml: several named topologies, of which trees and blocks are read.

The file is only composed into nodes, never constructed, so no tag runs and `007` stays text.
"""

import re
from collections.abc import Iterator

import yaml

from fleetgauge.ingest import limits
from fleetgauge.ingest.options import ReadOptions
from fleetgauge.ingest.reader import Reader, Reading, Rows
from fleetgauge.ingest.readers.slurm_nodes.topology import Group, topology_rows
from fleetgauge.ingest.text.content import Head

_TOPOLOGY = re.compile(r"^ ?-[ \n]+topology:", re.MULTILINE)
_TYPE = re.compile(r"^ +(tree|block|flat|ring|torus3d):", re.MULTILINE)
# The key of a topology's type → the key of its list, and the kind of what is listed.
_TYPES = {"block": ("blocks", "block"), "tree": ("switches", "switch")}


def _detect(head: Head, options: ReadOptions) -> bool:
    start = head.text[:65_536]
    return bool(_TOPOLOGY.search(start) and _TYPE.search(start))


def _read(reading: Reading) -> Iterator[Rows]:
    shapes = _Shapes(reading)
    topologies = [shapes.mapping(item) for item in shapes.sequence(_document(reading))]
    topologies.sort(key=lambda t: shapes.text(t.get("cluster_default")).lower() != "true")
    groups = [group for topology in topologies for group in _groups(shapes, topology)]
    for topology in topologies:
        if not topology.keys() & {*_TYPES, "flat"}:
            name = shapes.text(topology.get("topology"))
            reading.warn(f"the topology {name} is neither a tree nor blocks, and is left out")
    yield from topology_rows(reading, groups)


def _groups(shapes: "_Shapes", topology: dict[str, yaml.Node]) -> Iterator[Group]:
    for key, (listed_under, kind) in _TYPES.items():
        layout = shapes.mapping(topology.get(key))
        for item in shapes.sequence(layout.get(listed_under)):
            fields = shapes.mapping(item)
            yield Group(
                line=item.start_mark.line + 1,
                topology=shapes.text(topology.get("topology")) or "default",
                kind=kind,
                name=shapes.text(fields.get(kind)),
                nodes=shapes.text(fields.get("nodes")),
                switches=shapes.text(fields.get("children")),
                block_sizes=shapes.text(layout.get("block_sizes")),
            )


class _Shapes:
    """Takes YAML nodes for what they should be, or refuses the file. An absent one is empty."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading

    def sequence(self, node: yaml.Node | None) -> list[yaml.Node]:
        return list(node.value) if self._is(node, yaml.SequenceNode, "a list") and node else []

    def mapping(self, node: yaml.Node | None) -> dict[str, yaml.Node]:
        pairs = node.value if self._is(node, yaml.MappingNode, "a mapping") and node else []
        fields = {self.text(key): value for key, value in pairs}
        if "<<" in fields:
            line = fields["<<"].start_mark.line + 1
            raise self._reading.refuse("merge keys (<<) are not read; write the keys out", line)
        return fields

    def text(self, node: yaml.Node | None) -> str:
        """A value, or a list of values joined with commas."""
        items = node.value if isinstance(node, yaml.SequenceNode) else [node]
        values = [item.value for item in items if self._is(item, yaml.ScalarNode, "a value")]
        return ",".join(value for value in values if value not in ("null", "~"))

    def _is(self, node: yaml.Node | None, shape: type, words: str) -> bool:
        if node is None or isinstance(node, shape):
            return node is not None
        if node.value in ("", "null", "~"):
            return False
        cause = f"{words} belongs here; see topology.yaml(5)"
        raise self._reading.refuse(cause, node.start_mark.line + 1)


def _document(reading: Reading) -> yaml.Node | None:
    if reading.copy.path.stat().st_size > limits.YAML_BYTES:
        cause = f"it is over {limits.YAML_BYTES // limits.MIB} MiB, which is the limit for YAML"
        raise reading.refuse(f"{cause}; write its nodes as ranges")
    text = reading.copy.path.read_text(encoding="utf-8")
    try:
        _require_bounded(reading, text)
        document: yaml.Node | None = yaml.compose(text, yaml.SafeLoader)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", None) or str(error).splitlines()[0]
        line = mark.line + 1 if mark else None
        raise reading.refuse(f"it is not valid YAML ({cause}); correct it", line) from None
    return document


def _require_bounded(reading: Reading, text: str) -> None:
    """Measure depth, and size with aliases expanded, from the parser's events alone."""
    values = 0
    sizes: dict[str | None, int] = {}
    still_open: list[tuple[str | None, int]] = []
    for event in yaml.parse(text, yaml.SafeLoader):
        if isinstance(event, yaml.CollectionStartEvent):
            still_open.append((event.anchor, values))
            # An alias inside its own anchor never ends.
            sizes[event.anchor] = limits.YAML_VALUES
            values += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = still_open.pop()
            sizes[anchor] = values - before
        elif isinstance(event, yaml.ScalarEvent):
            # Long text counts as many values, since it can be repeated too.
            sizes[event.anchor] = 1 + len(event.value) // 16
            values += sizes[event.anchor]
        elif isinstance(event, yaml.AliasEvent):
            values += sizes.get(event.anchor, 0)
        cause = None
        if len(still_open) > limits.NESTING_LEVELS:
            cause = f"the YAML is nested over {limits.NESTING_LEVELS} levels deep"
        elif values > limits.YAML_VALUES:
            cause = f"with its aliases expanded it holds over {limits.YAML_VALUES:,} values"
        if cause:
            line = event.start_mark.line + 1 if event.start_mark else None
            raise reading.refuse(f"{cause}; is this the right file?", line)


READER = Reader("topology-yaml", _detect, _read)
