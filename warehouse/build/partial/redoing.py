"""Runs a kept model, or a test, for the keys that have changed, and swaps its rows for those keys.

The model knows nothing of this: its SQL is run on views that show only the rows for those keys.
"""

from collections.abc import Callable, Iterator
from itertools import count

import duckdb

from fleetgauge.warehouse.build.partial.changes import Change
from fleetgauge.warehouse.build.partial.inputs import Inputs
from fleetgauge.warehouse.build.partial.rules import Bearing, KeptNode, Spanning, Through

SLICE_ROWS = 8_000_000


class Redoing:
    def __init__(self, db: duckdb.DuckDBPyConnection, inputs: Inputs) -> None:
        self._db, self._inputs = db, inputs
        self._numbers = count()
        self._redone: dict[str, tuple[str, str, str]] = {}
        """Model → its key, the table of the keys that it was run for, and that of their rows."""
        db.execute("attach ':memory:' as redoing")

    def run(self, node: KeptNode, run_whole: Callable[[], None]) -> None:
        if self._needs_all_rows(node):
            if not node.is_test:
                self._inputs.set_aside(node.name, node.relations[node.name])
            self.run_whole(node, run_whole)
        elif keys := self._changed_keys(node):
            self._run_for(node, keys)
        else:
            self._inputs.changes[node.name] = None

    def run_whole(self, node: KeptNode, run_at_once: Callable[[], None]) -> None:
        """A model of days runs on some at a time if its input is large, so that it never spills."""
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

    def _slices(self, node: KeptNode) -> Iterator[str]:
        """Tables of keys that between them hold every day."""
        spans = " union all ".join(
            f"select ({span.start})::date as since, ({span.end})::date as till "
            f"from {node.inputs[name]}"
            for name, span in node.rule.inputs.items()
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

    def _needs_all_rows(self, node: KeptNode) -> bool:
        changes = self._inputs.changes
        if not node.inputs.keys() <= changes.keys():
            return True
        unnamed = (changes[name] for name in node.inputs.keys() - node.rule.inputs.keys())
        return any(change and self._has_rows(change.keys("null")) for change in unnamed)

    def _changed_keys(self, node: KeptNode) -> str | None:
        queries = []
        for name, bearing in node.rule.inputs.items():
            if not (change := self._inputs.changes[name]):
                continue
            if not isinstance(bearing, Through):
                queries.append(change.keys(bearing))
            elif values := self._table_if_any(change.keys(bearing.column)):
                linked = self._among(node.inputs[bearing.through], bearing.other_column, values)
                queries.append(Change.of_all(linked).keys(node.rule.bearing_of(bearing.through)))
        union = " union all ".join(f"({query})" for query in queries)
        return self._table_if_any(f"select distinct key from ({union})") if queries else None

    def _run_for(self, node: KeptNode, keys: str) -> None:
        made = self._rows_for(node, keys)
        if not node.is_test:
            self._swap_rows(node, keys, made)

    def _rows_for(self, node: KeptNode, keys: str) -> str:
        """Rows that come out for other keys lacked some of their input, and are left out."""
        self._db.execute(f"create schema {_schema(node)}")
        stand_ins = {name: f"{_schema(node)}.{name}" for name in [node.name, *node.rule.inputs]}
        for name, rows in self._narrowed_inputs(node, keys).items():
            self._db.execute(f"create view {stand_ins[name]} as from {rows}")
        for step in node.steps_on(stand_ins):
            step.run(self._db)
        made = stand_ins[node.name]
        if not node.is_test:
            is_wanted = self._is_among(node.rule.key, keys)
            self._db.execute(f"delete from {made} where ({is_wanted}) is not true")
        return made

    def _narrowed_inputs(self, node: KeptNode, keys: str) -> dict[str, str]:
        narrowed = {
            name: self._bearing_on(keys, name, node.inputs[name], bearing)
            for name, bearing in node.rule.inputs.items()
            if not isinstance(bearing, Through)
        }
        linking: dict[tuple[str, str], str] = {}
        for name, link in node.rule.inputs.items():
            if isinstance(link, Through):
                if (other := (link.through, link.other_column)) not in linking:
                    values = f"select distinct {link.other_column} from {narrowed[link.through]}"
                    linking[other] = self._table(f"from ({values}) as linked(key)")
                narrowed[name] = self._bearing_on(
                    linking[other], name, node.inputs[name], link.column
                )
        return narrowed

    def _bearing_on(self, keys: str, name: str, relation: str, bearing: Bearing) -> str:
        if isinstance(bearing, Spanning):
            ((first, last),) = self._db.execute(f"select min(key), max(key) from {keys}").fetchall()
            overlaps = f"{bearing.end} > date '{first}' and {bearing.start} < date '{last}' + 1"
            return f"(from {relation} where {overlaps})"
        key, redone_keys, redone_rows = self._redone.get(name, (None, "", ""))
        if key == bearing and not self._has_rows(f"from {keys} except from {redone_keys}"):
            # The rows that have just been made are all that is wanted, and far fewer to scan.
            relation = redone_rows
        return self._among(relation, bearing, keys)

    def _swap_rows(self, node: KeptNode, keys: str, made: str) -> None:
        table, is_wanted = node.relations[node.name], self._is_among(node.rule.key, keys)
        # Finding the rows first spares the others all columns but their key.
        places = self._table(f"select rowid as place from {table} where {is_wanted}")
        old_rows = f"from {table} where rowid in (from {places})"
        self._inputs.changes[node.name] = Change(self._table(old_rows), made)
        self._db.execute(f"delete {old_rows}; insert into {table} from {made}")
        self._redone[node.name] = (node.rule.key, keys, made)

    def _among(self, relation: str, value: str, keys: str) -> str:
        return f"(from {relation} where {self._is_among(value, keys)})"

    def _is_among(self, value: str, keys: str) -> str:
        """Null is a key like any other."""
        listed = f"({value}) in (from {keys})"
        has_null = self._has_rows(f"from {keys} where key is null")
        return f"{listed} or ({value}) is null" if has_null else listed

    def _table_if_any(self, query: str) -> str | None:
        table = self._table(query)
        return table if self._has_rows(f"from {table}") else None

    def _table(self, query: str) -> str:
        name = f"redoing.main.rows_{next(self._numbers)}"
        self._db.execute(f"create table {name} as {query}")
        return name

    def _has_rows(self, query: str) -> bool:
        return bool(self._db.execute(f"from ({query}) limit 1").fetchall())


def _schema(node: KeptNode) -> str:
    return f"redoing.for_{node.name}"
