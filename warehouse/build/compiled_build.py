"""A plan: the SQL that one dbt build sent to DuckDB, kept so that it can run without dbt.

On a small fleet dbt spends ten times as long rendering the models as DuckDB spends running them.
"""

import re
from collections.abc import Callable
from functools import partial
from itertools import groupby
from typing import Any, Literal

import duckdb
from pydantic import BaseModel

from fleetgauge.warehouse.errors import BuildError
from fleetgauge.warehouse.progress import Progress, silent

_QUERY_COMMENT = re.compile(r'\A\s*/\* \{"app": "dbt".*?\*/')
_READS = re.compile(r"(select|describe|with|from)\b", re.IGNORECASE)


class Step(BaseModel):
    name: str
    kind: Literal["statement", "test"]
    sql: str

    def run(self, db: duckdb.DuckDBPyConnection) -> None:
        rows = db.execute(self.sql).fetchall()
        if self.kind == "test":
            ((failures, _warns, fails),) = rows
            if fails:
                results = "1 result" if failures == 1 else f"{failures} results"
                raise BuildError.because(f"{self.name}: Got {results}, configured to fail if != 0")


class Plan(BaseModel):
    key: str
    """A digest of everything that decided the SQL."""
    nodes: int
    steps: list[Step]

    def run(
        self,
        db: duckdb.DuckDBPyConnection,
        progress: Progress = silent,
        run_node: Callable[[str, Callable[[], None]], None] = lambda _name, run: run(),
    ) -> int:
        """Build and test as dbt did, and return how many nodes there were.

        `run_node` gets the name of each, and a function that runs its statements.
        """
        nodes = [(name, list(steps)) for name, steps in groupby(self.steps, lambda s: s.name)]
        for done, (name, steps) in enumerate(nodes):
            progress("Building and testing models", done, len(nodes))
            try:
                run_node(name, partial(_run_steps, db, steps))
            except duckdb.Error as error:
                raise BuildError.because(f"{name}: {error}") from None
        return self.nodes


def _run_steps(db: duckdb.DuckDBPyConnection, steps: list[Step]) -> None:
    for step in steps:
        step.run(db)


class Recorder:
    """Collects a plan's steps from the events of a dbt build.

    What dbt reads for itself is left out: its catalogue, and the column types that it checks
    against contracts. So a model's SQL must not depend on the result of a query.
    """

    def __init__(self) -> None:
        self.steps: list[Step] = []

    def __call__(self, event: Any) -> None:
        if event.info.name != "SQLQuery":
            return
        node = event.data.node_info
        sql = _QUERY_COMMENT.sub("", event.data.sql).strip()
        if sql in ("BEGIN", "COMMIT"):
            return
        if node.resource_type == "test":
            self.steps.append(Step(name=node.node_name, kind="test", sql=sql))
        elif not _READS.match(sql):
            self.steps.append(Step(name=node.node_name or "dbt", kind="statement", sql=sql))
