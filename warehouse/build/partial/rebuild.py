"""Reruns a partitioned model or test for the keys that have changed, and replaces those rows.

The model needs no incremental logic: its SQL runs on views that show only the rows for those keys.
"""

from collections.abc import Callable, Iterator
from itertools import count

import duckdb

from fleetgauge.warehouse.build.partial.changes import Change
from fleetgauge.warehouse.build.partial.input_changes import InputChanges
from fleetgauge.warehouse.build.partial.partitioning import (
    KeyMapping,
    PartitionedNode,
    Spanning,
    Through,
)

SLICE_ROWS = 8_000_000


class PartialRebuild:
    def __init__(self, db: duckdb.DuckDBPyConnection, inputs: InputChanges) -> None:
        self._db, self._inputs = db, inputs
        self._numbers = count()
        self._rebuilt: dict[str, tuple[str, str, str]] = {}
        """Model → (its key, a table of the keys that were rebuilt, a table of their new rows)."""
        db.execute("attach ':memory:' as rebuilding")

    def run(self, node: PartitionedNode, run_whole: Callable[[], None]) -> None:
        if self._needs_all_rows(node):
            if not node.is_test:
                self._inputs.set_aside(node.name, node.relations[node.name])
            self.run_whole(node, run_whole)
        elif keys := self._changed_keys(node):
            self._run_for(node, keys)
        else:
            self._inputs.changes[node.name] = None

    def run_whole(self, node: PartitionedNode, run_at_once: Callable[[], None]) -> None:
        """A large model partitioned by day runs a few days at a time, to stay in memory."""
        slices = list(self._slices(node))
        if len(slices) < 2:
            run_at_once()
            return
        table = node.relations[node.name]
        for keys in slices:
            made = self._rows_for(node, keys)
            self._db.execute(
                f"create table if not exists {table} as from {made} limit 0; "
                f"insert into {table} from {made}; drop schema {_schema(node)} cascade"
            )

    def _slices(self, node: PartitionedNode) -> Iterator[str]:
        """Split the inputs' days into tables of keys, with about SLICE_ROWS input rows each."""
        spans = " union all ".join(
            f"select ({span.start})::date as since, ({span.end})::date as till "
            f"from {node.inputs[name]}"
            for name, span in node.mappings.items()
            if isinstance(span, Spanning)
        )
        if not spans:
            return
        query = f"select count(*), min(since), max(till) - min(since) + 1 from ({spans})"
        ((rows, first, days),) = self._db.execute(query).fetchall()
        if rows > SLICE_ROWS:
            step = max(days * SLICE_ROWS // rows, 1)
            for at in range(0, days, step):
                yield self._table(
                    f"select date '{first}' + {at} + range::int as key from range({step})"
                )

    def _needs_all_rows(self, node: PartitionedNode) -> bool:
        changes = self._inputs.changes
        if not node.inputs.keys() <= changes.keys():
            return True
        unmapped = (changes[name] for name in node.inputs.keys() - node.mappings.keys())
        return any(change and self._has_rows(change.keys("null")) for change in unmapped)

    def _changed_keys(self, node: PartitionedNode) -> str | None:
        queries = []
        for name, mapping in node.mappings.items():
            if not (change := self._inputs.changes[name]):
                continue
            if not isinstance(mapping, Through):
                queries.append(change.keys(mapping))
            elif values := self._table_if_any(change.keys(mapping.column)):
                linked = self._among(node.inputs[mapping.through], mapping.joined_column, values)
                queries.append(Change.of_all(linked).keys(node.direct_mapping(mapping.through)))
        union = " union all ".join(f"({query})" for query in queries)
        return self._table_if_any(f"select distinct key from ({union})") if queries else None

    def _run_for(self, node: PartitionedNode, keys: str) -> None:
        made = self._rows_for(node, keys)
        if not node.is_test:
            self._swap_rows(node, keys, made)

    def _rows_for(self, node: PartitionedNode, keys: str) -> str:
        """Run the node for these keys. Rows for any other key are incomplete, so are deleted."""
        self._db.execute(f"create schema {_schema(node)}")
        replacements = {name: f"{_schema(node)}.{name}" for name in [node.name, *node.mappings]}
        for name, rows in self._narrowed_inputs(node, keys).items():
            self._db.execute(f"create view {replacements[name]} as from {rows}")
        node.redirected(replacements).run(self._db)
        made = replacements[node.name]
        if not node.is_test:
            is_wanted = self._is_among(node.key, keys)
            self._db.execute(f"delete from {made} where ({is_wanted}) is not true")
        return made

    def _narrowed_inputs(self, node: PartitionedNode, keys: str) -> dict[str, str]:
        narrowed = {
            name: self._rows_mapped_to(keys, name, node.inputs[name], mapping)
            for name, mapping in node.mappings.items()
            if not isinstance(mapping, Through)
        }
        linking: dict[tuple[str, str], str] = {}
        for name, link in node.mappings.items():
            if isinstance(link, Through):
                if (other := (link.through, link.joined_column)) not in linking:
                    values = f"select distinct {link.joined_column} from {narrowed[link.through]}"
                    linking[other] = self._table(f"from ({values}) as linked(key)")
                narrowed[name] = self._rows_mapped_to(
                    linking[other], name, node.inputs[name], link.column
                )
        return narrowed

    def _rows_mapped_to(self, keys: str, name: str, relation: str, mapping: KeyMapping) -> str:
        if isinstance(mapping, Spanning):
            ((first, last),) = self._db.execute(f"select min(key), max(key) from {keys}").fetchall()
            overlaps = f"{mapping.end} > date '{first}' and {mapping.start} < date '{last}' + 1"
            return f"(from {relation} where {overlaps})"
        key, rebuilt_keys, rebuilt_rows = self._rebuilt.get(name, (None, "", ""))
        if key == mapping and not self._has_rows(f"from {keys} except from {rebuilt_keys}"):
            # The input was just rebuilt for all these keys, so scan only its new rows.
            relation = rebuilt_rows
        return self._among(relation, mapping, keys)

    def _swap_rows(self, node: PartitionedNode, keys: str, made: str) -> None:
        table, is_wanted = node.relations[node.name], self._is_among(node.key, keys)
        # Finding the row ids first means that only the key column is scanned in full.
        places = self._table(f"select rowid as place from {table} where {is_wanted}")
        old_rows = f"from {table} where rowid in (from {places})"
        self._inputs.changes[node.name] = Change(self._table(old_rows), made)
        self._db.execute(f"delete {old_rows}; insert into {table} from {made}")
        self._rebuilt[node.name] = (node.key, keys, made)

    def _among(self, relation: str, value: str, keys: str) -> str:
        return f"(from {relation} where {self._is_among(value, keys)})"

    def _is_among(self, value: str, keys: str) -> str:
        """A SQL condition. Null counts as a key like any other."""
        listed = f"({value}) in (from {keys})"
        has_null = self._has_rows(f"from {keys} where key is null")
        return f"{listed} or ({value}) is null" if has_null else listed

    def _table_if_any(self, query: str) -> str | None:
        table = self._table(query)
        return table if self._has_rows(f"from {table}") else None

    def _table(self, query: str) -> str:
        name = f"rebuilding.main.rows_{next(self._numbers)}"
        self._db.execute(f"create table {name} as {query}")
        return name

    def _has_rows(self, query: str) -> bool:
        return bool(self._db.execute(f"from ({query}) limit 1").fetchall())


def _schema(node: PartitionedNode) -> str:
    return f"rebuilding.for_{node.name}"
