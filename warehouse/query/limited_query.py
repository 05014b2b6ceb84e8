"""One SELECT from someone who may not be trusted, run in a process that has limits.

DuckDB's own limits don't hold for every function, and a server must outlive any query.
"""

import json
import signal
import subprocess
import sys
from dataclasses import asdict, dataclass
from threading import BoundedSemaphore

from fleetgauge.warehouse.errors import QueryError
from fleetgauge.warehouse.query.connection import Warehouse

_WORKER = (sys.executable, "-P", "-m", "fleetgauge.warehouse.query.query_worker")
_AT_ONCE = BoundedSemaphore(2)


@dataclass(frozen=True)
class QueryLimits:
    seconds: float = 30
    rows: int = 10_000
    memory_mb: int = 1_000
    result_mb: int = 20
    query_characters: int = 100_000


@dataclass(frozen=True)
class QueryResult:
    columns: list[str]
    rows: list[list[bool | int | float | str | None]]
    """Values other than numbers and booleans are text, as DuckDB formats them."""
    is_cut_short: bool


def limited_query(
    warehouse: Warehouse, query: str, limits: QueryLimits | None = None
) -> QueryResult:
    """Run one SELECT on the newest build. Raises QueryError if it is refused or passes a limit."""
    limits = limits or QueryLimits()
    if len(query) > limits.query_characters:
        raise QueryError(f"The query is longer than {limits.query_characters:,} characters.")
    request = {"file": str(warehouse.database_file), "query": query, "limits": asdict(limits)}
    if not _AT_ONCE.acquire(timeout=limits.seconds):
        raise QueryError("Other people's queries are running; try again in a moment.")
    try:
        done = subprocess.run(_WORKER, input=json.dumps(request).encode(), capture_output=True)
    finally:
        _AT_ONCE.release()
    if done.returncode == -signal.SIGALRM:
        raise QueryError(
            f"The query was stopped after {limits.seconds:g} s; narrow it, or run it with "
            "`fleetgauge sql`, which has no limit."
        )
    if done.returncode:
        raise QueryError(
            f"The query's process ended with code {done.returncode}, perhaps for want of memory; "
            "narrow the query, or run it with `fleetgauge sql`."
        )
    answer = json.loads(done.stdout)
    if "error" in answer:
        raise QueryError(answer["error"])
    return QueryResult(**answer)
