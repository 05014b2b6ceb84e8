"""From the paths on a command line to the files to read."""

import json
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import BinaryIO

from fleetgauge.ingest.errors import UnknownFileError
from fleetgauge.warehouse.errors import DataError
from fleetgauge.warehouse.workspace.folder import Workspace

STANDARD_INPUT = "-"
# The tables and log lines in a README are examples, not records.
_DOCUMENTS = (".md", ".markdown", ".rst")
_SIMULATION_MARKER = "simulation.json"


@dataclass(frozen=True)
class Candidate:
    path: Path
    is_from_folder: bool = False
    is_simulated: bool = False
    label: str | None = None
    """What to record in place of the path of a temporary file, such as a pull's."""
    location: str | None = None
    """Of a file that was unpacked: its archive's full path, and its own within that."""
    refusal: DataError | None = None
    """Why an archive could not be unpacked."""
    table: str | None = None
    """Which of its tables to read, where `--select` has made it give several."""

    @property
    def is_standard_input(self) -> bool:
        return str(self.path) == STANDARD_INPUT

    @property
    def name(self) -> str:
        """As the person gave it."""
        return self.label or ("standard input" if self.is_standard_input else printable(self.path))

    @property
    def full_path(self) -> str:
        if self.label or self.is_standard_input:
            return self.location or self.label or STANDARD_INPUT
        return printable(self.path.resolve())

    def modified_at(self) -> datetime:
        if self.is_standard_input:
            return datetime.now(UTC)
        return datetime.fromtimestamp(self.path.stat().st_mtime, UTC)

    def open(self) -> AbstractContextManager[BinaryIO]:
        if self.refusal:
            raise self.refusal
        if self.is_standard_input:
            return nullcontext(sys.stdin.buffer)
        if self.path.is_dir():
            cause = "the folder holds no file, or can't be listed; check its path and permissions"
            raise DataError(self.name, cause)
        if self.is_from_folder and not self.path.is_file():
            raise UnknownFileError(self.name, "it is not a regular file")
        if self.is_from_folder and self.path.suffix.lower() in _DOCUMENTS:
            raise UnknownFileError(self.name, "it is a document; name the file itself to read it")
        try:
            return self.path.open("rb")
        except FileNotFoundError:
            raise DataError(self.name, "there is no such file; check its path") from None
        except OSError as error:
            raise DataError(self.name, f"it can't be opened ({error.strerror})") from None


def discover(paths: Iterable[str | os.PathLike[str] | Candidate]) -> list[Candidate]:
    _simulation_in.cache_clear()
    candidates = []
    for given in paths:
        if isinstance(given, Candidate):
            candidates.append(given)
            continue
        path = Path(given)
        files = list(_files_under(path)) if path.is_dir() and str(path) != STANDARD_INPUT else []
        for file in files or [path]:
            role = _role_in_simulation(file)
            if not (files and role == "truth"):
                candidates.append(Candidate(file, bool(files), is_simulated=role == "inputs"))
    return candidates


def _files_under(folder: Path) -> Iterator[Path]:
    """Every file but hidden ones and workspaces. An unlistable folder is returned as itself."""
    unlisted: list[OSError] = []
    visited = set()
    for parent, folders, files in os.walk(folder, onerror=unlisted.append, followlinks=True):
        here = Path(parent)
        if here.resolve() in visited or Workspace(here).private_folder.is_dir():
            folders.clear()
            continue
        visited.add(here.resolve())
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (here / name for name in sorted(files) if not name.startswith("."))
    yield from (Path(error.filename) for error in unlisted)


def _role_in_simulation(file: Path) -> str | None:
    """`inputs` or `truth`, where a simulator's marker in a folder above lists the file."""
    file = file.resolve()
    return next(filter(None, (_simulation_in(folder).get(file) for folder in file.parents)), None)


@cache
def _simulation_in(folder: Path) -> dict[Path, str]:
    marker = folder / _SIMULATION_MARKER
    try:
        listed = json.loads(marker.read_bytes())
        roles = {folder / name: role for role in ("inputs", "truth") for name in listed[role]}
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        return {}
    return roles | {marker: "truth"}


def printable(path: Path) -> str:
    return os.fsencode(path).decode(errors="backslashreplace")
