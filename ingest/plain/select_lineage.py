"""Checks the query of `--select`, and rewrites it so that each result names the row it came from.

The work is done on DuckDB's own syntax tree. Every SELECT that is read from gains one last
column. Where rows are grouped or made distinct, it names the first of them.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import duckdb

from fleetgauge.warehouse.errors import UsageError
from fleetgauge.warehouse.query.connection import OFFLINE
from fleetgauge.warehouse.sql_text import identifier

ROW = "source_row"
_TABLE_FUNCTIONS = ("range", "generate_series", "unnest", "json_each")

Node = dict[str, Any]


@dataclass(frozen=True)
class Selection:
    sql: str
    """The query, with the column `ROW` added."""
    inputs: frozenset[str]
    """The names of the columns that it mentions."""
    outputs: tuple[str, ...]
    """The names of its columns, as far as they show without the file."""


@lru_cache(maxsize=16)
def parse_selection(query: str) -> Selection:
    with duckdb.connect(config=OFFLINE) as db:
        tracer = _Tracer(db)
        try:
            tree = tracer.parse(query)
            _require_only_rows(tree)
            inputs = frozenset(n["column_names"][-1] for n in _nodes(tree) if "column_names" in n)
            outputs = _outputs(tree)
            return Selection(tracer.spell(tracer.traced(tree)), inputs, outputs)
        except RecursionError:
            raise UsageError("--select is nested too deeply; simplify it.") from None


def _nodes(tree: Any, *, within_subqueries: bool = True) -> Iterator[Node]:
    if isinstance(tree, dict):
        yield tree
        tree = [part for key, part in tree.items() if within_subqueries or key != "subquery"]
    if isinstance(tree, list):
        for part in tree:
            yield from _nodes(part, within_subqueries=within_subqueries)


def _require_only_rows(tree: Node) -> None:
    """The engine that runs it can reach no file either. This gives the clearer message."""
    named = {
        cte["key"].lower() for n in _nodes(tree) for cte in n.get("cte_map", {}).get("map", ())
    }
    for node in _nodes(tree):
        if node.get("type") == "BASE_TABLE":
            name, allowed = ".".join(node["qualified_name"]["path"]), ("rows", *named)
        elif node.get("type") == "TABLE_FUNCTION":
            name, allowed = node["function"]["function_name"], _TABLE_FUNCTIONS
        else:
            continue
        if name.lower() not in allowed:
            raise UsageError(f"--select reads {name}, but can read only its file, as `rows`.")


def _outputs(node: Node) -> tuple[str, ...]:
    if node.get("children"):
        return _outputs(node["children"][0])
    listed = node.get("select_list", ())
    return tuple(item["alias"] or item.get("column_names", [""])[-1] for item in listed)


def _untraceable(what: str, instead: str) -> UsageError:
    return UsageError(f"With {what}, a row of --select would lead to no line; use {instead}.")


class _Tracer:
    def __init__(self, db: duckdb.DuckDBPyConnection) -> None:
        self._db, self._aliases = db, 0
        found = db.execute(
            "select function_name from duckdb_functions() where function_type = 'aggregate'"
        )
        self._aggregates = {name for (name,) in found.fetchall()}

    def parse(self, query: str) -> Node:
        ((text,),) = self._db.execute("select json_serialize_sql(?)", [query]).fetchall()
        parsed = json.loads(text)
        if parsed.get("error_type") == "parser":
            raise UsageError(
                f"--select is not valid SQL: {parsed['error_message'].splitlines()[0]}."
            )
        if len(parsed.get("statements", ())) != 1:
            raise UsageError('--select takes one SELECT, such as "select * from rows where …".')
        node: Node = parsed["statements"][0]["node"]
        return node

    def spell(self, node: Node) -> str:
        tree = json.dumps({"error": False, "statements": [{"node": node, "named_param_map": []}]})
        return str(self._db.execute("select json_deserialize_sql(?)", [tree]).fetchall()[0][0])

    def traced(self, node: Node) -> Node:
        for cte in node["cte_map"]["map"]:
            cte["value"]["query_node"] = self.traced(cte["value"]["query_node"])
        if node["type"] == "SELECT_NODE":
            self._add_row(node)
            modifiers = node["modifiers"]
            node["modifiers"] = [m for m in modifiers if m.get("distinct_on_targets") != []]
            return node if node["modifiers"] == modifiers else self._distinct(node)
        if node.get("setop_type") not in ("UNION", "UNION_BY_NAME"):
            raise _untraceable("EXCEPT, INTERSECT or recursion", "WHERE or a join")
        node["children"] = [self.traced(child) for child in node["children"]]
        is_distinct, node["setop_all"] = not node["setop_all"], True
        return self._distinct(node) if is_distinct else node

    def _add_row(self, node: Node) -> None:
        tables = self._traced_tables(node["from_table"])
        listed = list(_nodes(node["select_list"], within_subqueries=False))
        for star in (part for part in listed if part.get("class") == "STAR" and tables):
            if star["relation_name"].lower() in ("", *map(str.lower, tables)):
                star["exclude_list"].append(ROW)
        row = f"coalesce({''.join(f'{identifier(name)}.{ROW}, ' for name in tables)}null::bigint)"
        if (
            node["group_sets"]
            or node["aggregate_handling"] == "FORCE_AGGREGATES"
            or any(
                p.get("class") == "FUNCTION" and p["function_name"] in self._aggregates
                for p in listed
            )
        ):
            row = f"min({row})"
        node["select_list"] += self.parse(f"select {row} as {ROW}")["select_list"]

    def _traced_tables(self, table: Node) -> list[str]:
        """The names, in a FROM clause, of the tables that have the column."""
        match table["type"]:
            case "BASE_TABLE":
                return [table["alias"] or table["table_name"]]
            case "JOIN" if table["ref_type"] == "NATURAL":
                raise _untraceable("NATURAL JOIN", "JOIN … USING")
            case "JOIN":
                left, right = (self._traced_tables(table[side]) for side in ("left", "right"))
                return left if table["join_type"] in ("SEMI", "ANTI") else left + right
            case "SUBQUERY":
                table["subquery"]["node"] = self.traced(table["subquery"]["node"])
            case "PIVOT" if table["unpivot_names"]:
                if not self._traced_tables(table["source"]):
                    return []
            case "EMPTY" | "EXPRESSION_LIST" | "TABLE_FUNCTION":
                return []
            case _:
                raise _untraceable("PIVOT, DESCRIBE or SUMMARIZE", "GROUP BY")
        self._aliases += 1
        table["alias"] = table["alias"] or f"traced_{self._aliases}"
        return [table["alias"]]

    def _distinct(self, node: Node) -> Node:
        """Rows that differ only in where they came from are still one."""
        outer = self.parse(
            f"select * exclude ({ROW}), min({ROW}) as {ROW} from (select 1) group by all"
        )
        if any(modifier["type"].startswith("LIMIT") for modifier in node["modifiers"]):
            outer["modifiers"], node["modifiers"] = node["modifiers"], []
        outer["from_table"]["subquery"]["node"] = node
        return outer
