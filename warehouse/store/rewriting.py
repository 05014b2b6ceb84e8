"""Writes new stored files from old ones. They take effect once the manifest lists them."""

import secrets
from collections.abc import Iterable, Sequence
from pathlib import Path

import duckdb

from fleetgauge.warehouse.query.connection import OFFLINE
from fleetgauge.warehouse.sql_text import file_pattern, literal
from fleetgauge.warehouse.store.manifest import Source
from fleetgauge.warehouse.workspace.folder import Workspace


def scan(files: Iterable[Path]) -> str:
    """Match columns by name, so that files written before a column existed still read."""
    listed = ", ".join(map(file_pattern, files))
    return f"read_parquet([{listed}], union_by_name = true, hive_partitioning = false)"


def new_name(folder: str) -> str:
    return f"{folder}/{secrets.token_hex(8)}-0.parquet"


def rewrite(workspace: Workspace, files: Sequence[str], keep: str = "true") -> tuple[str, Path]:
    """Stage a file with the rows of `files` that meet a condition.

    Returns its name in the workspace, and its staged path. The caller holds the workspace's lock.
    """
    name = new_name(Path(files[0]).parent.as_posix())
    path = workspace.scratch_folder / Path(name).name
    settings = workspace.settings().engine.for_duckdb()
    spill = {"temp_directory": str(workspace.scratch_folder / "spill")}
    try:
        with duckdb.connect(config=OFFLINE | settings | spill) as db:
            rows = scan(workspace.root / file for file in files)
            db.execute(f"copy (from {rows} where {keep}) to {literal(path)} (format parquet)")
    except duckdb.Error as error:
        raise OSError(str(error).splitlines()[0]) from None
    return name, path


def moved(sources: Iterable[Source], new_files: dict[str, str]) -> list[Source]:
    """The sources, with their parts pointing to the new files."""
    return [
        source.model_copy(
            update={
                "parts": tuple(
                    part.model_copy(update={"file": new_files.get(part.file, part.file)})
                    for part in source.parts
                )
            }
        )
        for source in sources
    ]
