"""Read-only access to the last good build."""

from __future__ import annotations

import os
import secrets
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, Self

import duckdb

from fleetgauge.warehouse.build import upgrade
from fleetgauge.warehouse.build.dbt_project import (
    WITHOUT_OWN_MODELS,
    build_fingerprint,
    models_digest,
)
from fleetgauge.warehouse.errors import FleetgaugeError, QueryError, WorkspaceError
from fleetgauge.warehouse.sql_text import literal
from fleetgauge.warehouse.workspace.folder import DEFAULT_FOLDER, Workspace
from fleetgauge.warehouse.workspace.own_code import MISSING_MODELS

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

Parameters = Sequence[object] | Mapping[str, object] | None

OFFLINE: dict[str, Any] = {"autoinstall_known_extensions": False}
"""DuckDB settings for every connection: it would otherwise download extensions on demand."""


class Warehouse:
    """One build of a workspace. It stays the same while open, whatever is built meanwhile.

    >>> Warehouse.open("fleetgauge-workspace").sql("show tables")
    """

    def __init__(self, workspace: Workspace, db: duckdb.DuckDBPyConnection) -> None:
        self.workspace = workspace
        self.database_file = workspace.database_file
        self.rebuild_failure: str | None = None
        """If rebuilding another release's build failed, the reason."""
        self.cache: Callable[[str, Callable[[], Any]], Any] | None = None
        """Given a key and the work, returns the result. See `cached_per_build`."""
        self._db = db

    @classmethod
    def open(cls, path: str | os.PathLike[str] = DEFAULT_FOLDER, *, rebuild: bool = True) -> Self:
        """Open a workspace, named by its folder or by its warehouse.duckdb.

        A build made by another release is made again first, unless `rebuild` is false. None of
        the workspace's code is run, so its own models are then missing until the next build.
        """
        workspace = Workspace(path)
        if workspace.root.name == workspace.database_file.name:
            workspace = Workspace(workspace.root.parent)
        workspace.require()
        workspace.sources()  # Refuses a format from a later release.
        if not workspace.database_file.exists():
            raise WorkspaceError(
                f"The workspace at {workspace.root} has not been built yet; run `fleetgauge build`."
            )
        warehouse = cls(workspace, connect(workspace.database_file, _within_memory(workspace)))
        if rebuild and not warehouse._has_our_models():
            try:
                warehouse._take_our_build()
            except (FleetgaugeError, OSError, RuntimeError) as error:
                warehouse.rebuild_failure = upgrade.give_up(workspace, error)
        return warehouse

    def sql(self, query: str, parameters: Parameters = None) -> pd.DataFrame:
        """Run a query, with values bound to its `?` or `$name` marks, and return a DataFrame."""
        with self._run(query, parameters) as result:
            frame: pd.DataFrame = result.df()
        return frame

    def rows(self, query: str, parameters: Parameters = None) -> list[dict[str, Any]]:
        """Like `sql`, but as plain Python values, with None for null."""
        with self._run(query, parameters) as result:
            return [dict(zip(result.columns, row, strict=True)) for row in result.fetchall()]

    def arrow(self, query: str, parameters: Parameters = None) -> pa.Table:
        """Like `sql`, but as an Arrow table."""
        with self._run(query, parameters) as result:
            return result.to_arrow_table()

    @contextmanager
    def lent(self, table: pa.Table) -> Iterator[str]:
        """A name under which queries can read `table`, until the block ends."""
        name = f"lent_{secrets.token_hex(8)}"
        self._db.register(name, table)
        try:
            yield name
        finally:
            self._db.unregister(name)

    def is_current(self) -> bool:
        """Whether this build has all the sources, settings and catalogues that the folder has."""
        built_from = self._built_from().removesuffix(WITHOUT_OWN_MODELS)
        return built_from == build_fingerprint(self.workspace)

    def lacks_own_models(self) -> bool:
        """Whether the workspace has models that this build was not allowed to run."""
        return self._built_from().endswith(WITHOUT_OWN_MODELS)

    def interrupt(self) -> None:
        """Stop the query that another thread is running."""
        self._db.interrupt()

    def close(self) -> None:
        self._db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _trace: object) -> None:
        self.close()
        # Another release's rows may lack the fields that this one's results need.
        if self.rebuild_failure and isinstance(error, TypeError | KeyError):
            raise QueryError(f"This needs a new build. {self.rebuild_failure}") from error

    def _built_from(self) -> str:
        return str(self.rows("from build_info")[0]["fingerprint"])

    def _has_our_models(self) -> bool:
        return self._built_from().startswith(f"{models_digest()}-")

    def _take_our_build(self) -> None:
        place = self.workspace
        if not upgrade.can_build_in(place):
            place = upgrade.stand_in(place)
            with suppress(WorkspaceError):
                self._switch_to(place)
        if not self.is_current():
            upgrade.rebuild(self.workspace, place)
            self._switch_to(place)

    def _switch_to(self, place: Workspace) -> None:
        db = connect(place.database_file, _within_memory(place))
        self._db.close()
        self._db, self.database_file = db, place.database_file

    @contextmanager
    def _run(self, query: str, parameters: Parameters) -> Iterator[duckdb.DuckDBPyRelation]:
        try:
            # Only the last is checked, since PIVOT expands to several statements. What comes
            # before it can touch no file: the database is read-only and the file system is off.
            statements = self._db.extract_statements(query)
            if not statements:
                raise QueryError("The query is empty; give one such as `show tables`.")
            if statements[-1].type.name not in ("SELECT", "EXPLAIN", "MULTI"):
                raise QueryError("The warehouse is read-only; give a query such as SELECT.")
            yield self._db.sql(query, params=parameters)
        except duckdb.Error as error:
            hint = self.rebuild_failure or ""
            if isinstance(error, duckdb.CatalogException) and self.lacks_own_models():
                hint = MISSING_MODELS
            raise QueryError(f"{query_failure(error)} {hint}".strip()) from None


def _within_memory(workspace: Workspace) -> dict[str, str]:
    """Settings that make a reader spill to disk. Invalid settings don't stop it from reading."""
    with suppress(FleetgaugeError, OSError):
        if limit := workspace.settings().engine.for_duckdb():
            return limit | {"temp_directory": f"{_spill_folder().name}/{secrets.token_hex(8)}"}
    return {}


@cache
def _spill_folder() -> TemporaryDirectory[str]:
    """Only this user can read it. DuckDB makes and removes each connection's folder inside."""
    return TemporaryDirectory(prefix="fleetgauge-")


def query_failure(error: duckdb.Error) -> str:
    return "The query failed: " + " ".join(str(error).split("\n\nLINE ")[0].split())


def connect(file: Path, settings: Mapping[str, Any] | None = None) -> duckdb.DuckDBPyConnection:
    """A connection that reads a build and no other file, and whose settings are locked."""
    # duckdb.connect(path) would hand back an older build that this process still has open.
    db = duckdb.connect(config=OFFLINE | {"temp_directory": "", **(settings or {})})
    try:
        db.execute(f"attach {literal(file)} as warehouse (read_only)")
        # Lock down before reading anything: in someone else's file, a view could read our files.
        db.execute(
            "set TimeZone = 'UTC'; set enable_progress_bar = false; "
            "set python_enable_replacements = false; set enable_external_access = false; "
            "use warehouse; set lock_configuration = true"
        )
        db.execute("from warehouse.build_info").fetchall()
    except duckdb.Error as error:
        db.close()
        raise WorkspaceError(
            f"{file} can't be opened ({str(error).splitlines()[0]}); close "
            "any client that writes to it, or run `fleetgauge build --full-refresh`."
        ) from None
    return db
