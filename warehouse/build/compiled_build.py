"""The SQL that one dbt build sent to DuckDB, recorded so that it can be replayed without dbt.

On a small fleet dbt spends ten times as long rendering the models as DuckDB spends running them.
"""

import re
from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby
from typing import Any

import duckdb
from pydantic import BaseModel

from fleetgauge.warehouse.build.dbt_runner import RunSummary
from fleetgauge.warehouse.errors import BuildError
from fleetgauge.warehouse.progress import Progress, silent

_QUERY_COMMENT = re.compile(r'\A\s*/\* \{"app": "dbt".*?\*/')
_READS = re.compile(r"(select|describe|with|from)\b", re.IGNORECASE)


class Thresholds(BaseModel):
    """When a test fails or warns. The names and defaults are dbt's."""

    severity: str = "error"
    error_if: str = "!= 0"
    warn_if: str = "!= 0"

    @property
    def can_fail(self) -> bool:
        return self.severity.lower() == "error"


class Node(BaseModel):
    """A seed, model, test or hook of the dbt project."""

    name: str
    statements: list[str]
    meta: dict[str, Any] = {}
    test: Thresholds | None = None

    def run(self, db: duckdb.DuckDBPyConnection) -> list[str]:
        """Return a test's warning, if it has one. A test that fails raises BuildError."""
        for statement in self.statements:
            rows = db.execute(statement).fetchall()
        if not self.test:
            return []
        ((failures, should_warn, should_error),) = rows
        found = f"{self.name}: Got {failures} result{'' if failures == 1 else 's'}"
        if should_error and self.test.can_fail:
            raise BuildError.because(f"{found}, configured to fail if {self.test.error_if}")
        return [f"{found}, configured to warn if {self.test.warn_if}"] if should_warn else []


class CompiledBuild(BaseModel):
    key: str
    """A digest of everything that decided the SQL."""
    nodes: list[Node]
    node_count: int
    """As dbt counted them, which leaves out its own set-up."""

    def run(
        self,
        db: duckdb.DuckDBPyConnection,
        progress: Progress = silent,
        run_node: Callable[[str, Callable[[], None]], None] = lambda _name, run: run(),
    ) -> RunSummary:
        """Build and test in dbt's order.

        `run_node` gets each node's name and a function that runs it, and decides how to call that.
        """
        warnings: list[str] = []

        def run(node: Node) -> None:
            warnings.extend(node.run(db))

        for done, node in enumerate(self.nodes):
            progress("Building and testing models", done, len(self.nodes))
            try:
                run_node(node.name, partial(run, node))
            except duckdb.Error as error:
                raise BuildError.because(f"{node.name}: {error}") from None
        return RunSummary(self.node_count, tuple(warnings))


class Recorder:
    """Listens to a dbt build, and collects the SQL that changes the database or tests it.

    dbt's other queries, such as those that check contracts, are left out. So a model's SQL must not
    depend on the result of a query.
    """

    def __init__(self) -> None:
        self._statements: list[tuple[str, str]] = []

    def __call__(self, event: Any) -> None:
        if event.info.name != "SQLQuery":
            return
        node = event.data.node_info
        sql = _QUERY_COMMENT.sub("", event.data.sql).strip()
        if sql not in ("BEGIN", "COMMIT") and (
            node.resource_type == "test" or not _READS.match(sql)
        ):
            self._statements.append((node.unique_id, sql))

    def compiled_build(self, key: str, results: Sequence[Any]) -> CompiledBuild:
        """Combine the recorded SQL with each node's configuration, from dbt's results."""
        ran = {result.node.unique_id: result.node for result in results}
        nodes = []
        for unique_id, recorded in groupby(self._statements, lambda pair: pair[0]):
            node = Node(name="dbt", statements=[sql for _, sql in recorded])
            if dbt_node := ran.get(unique_id):
                node.name, node.meta = dbt_node.name, dbt_node.config.meta
                if dbt_node.resource_type == "test":
                    node.test = Thresholds.model_validate(dbt_node.config.to_dict())
            nodes.append(node)
        return CompiledBuild(key=key, nodes=nodes, node_count=len(results))
