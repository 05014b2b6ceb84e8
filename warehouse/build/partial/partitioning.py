"""What a model or test declares in its dbt `meta`: `partitioned_by` and `partition_inputs`."""

import re
from dataclasses import dataclass

from pydantic import BaseModel, ConfigDict, TypeAdapter

from fleetgauge.warehouse.build.compiled_build import CompiledBuild, Node

_RELATION = re.compile(r'"draft"\."(?:main|drafting|raw)"\."(\w+)"')


class Spanning(BaseModel):
    """For a model partitioned by day: an input row belongs to each day that it overlaps."""

    model_config = ConfigDict(extra="forbid")
    start: str
    end: str


class Through(BaseModel):
    """The input has no key of its own. It takes those of the rows it joins to in another input."""

    model_config = ConfigDict(extra="forbid")
    through: str
    column: str
    other_column: str | None = None

    @property
    def joined_column(self) -> str:
        return self.other_column or self.column


KeyMapping = str | Spanning
"""Maps an input's row to partition keys: a SQL expression for one key, or a span of days."""

_MAPPINGS = TypeAdapter(dict[str, KeyMapping | Through])


@dataclass(frozen=True)
class PartitionedNode:
    """A model or test whose rows for one key depend only on its inputs' rows for that key."""

    node: Node
    key: str
    mappings: dict[str, KeyMapping | Through]
    """By input. A change to an input that has none rebuilds the node whole."""
    relations: dict[str, str]
    """Name → qualified name, for each table or view in the node's SQL."""

    @property
    def name(self) -> str:
        return self.node.name

    @property
    def is_test(self) -> bool:
        return self.node.test is not None

    @property
    def inputs(self) -> dict[str, str]:
        return {name: relation for name, relation in self.relations.items() if name != self.name}

    def direct_mapping(self, name: str) -> KeyMapping:
        mapping = self.mappings[name]
        assert not isinstance(mapping, Through), f"{self.name}: `through` can't be chained"
        return mapping

    def redirected(self, replacements: dict[str, str]) -> Node:
        """The node with some of its relations replaced, by name."""
        statements = [
            _RELATION.sub(lambda relation: replacements.get(relation[1], relation[0]), sql)
            for sql in self.node.statements
        ]
        return self.node.model_copy(update={"statements": statements})


def partitioned_nodes(compiled: CompiledBuild) -> dict[str, PartitionedNode]:
    nodes = {}
    for node in compiled.nodes:
        # A test that tolerates some failures must count them all, including those in old rows.
        is_tolerant = node.test and not (node.test.can_fail and node.test.error_if == "!= 0")
        if (key := node.meta.get("partitioned_by")) and not is_tolerant:
            found = _RELATION.finditer("\n".join(node.statements))
            relations = {relation[1]: relation[0] for relation in found}
            by_same_key = {name: key for name in relations if name != node.name}
            mappings = _MAPPINGS.validate_python(node.meta.get("partition_inputs", by_same_key))
            nodes[node.name] = PartitionedNode(node, key, mappings, relations)
    return nodes
