"""A workspace's own dbt models, which are built after ours, from a copy of our project."""

import re
import shutil
from pathlib import Path

import yaml

from fleetgauge.warehouse.dbt_files import PROJECT_FOLDER, project_config, project_files
from fleetgauge.warehouse.errors import DataError
from fleetgauge.warehouse.files.edited_text import read_edited_text
from fleetgauge.warehouse.workspace.folder import Workspace

FOLDER = "models"
"""The folder has the same name in the copy, so that dbt's errors name the user's file."""
ONLY_OWN = ("--select", f"path:{FOLDER}")

_SUFFIXES = (".sql", ".yml", ".yaml", ".md", ".py")
_NAME = re.compile(r"[a-z][a-z0-9_]*")
_MADE_WITHOUT_DBT = {"build_info"}


def own_files(workspace: Workspace) -> list[Path]:
    """The files that dbt would read in the folder, except editors' hidden copies."""
    folder = workspace.root / FOLDER
    return sorted(
        path
        for path in folder.rglob("*")
        if path.suffix.lower() in _SUFFIXES
        and path.is_file()
        and not any(part.startswith((".", "#", "~")) for part in path.relative_to(folder).parts)
    )


def with_own_models(workspace: Workspace, place: Workspace | None = None) -> Path:
    """The dbt project to run: ours, or a copy with the workspace's.

    The copy lies in `place`, or else in the workspace, whose lock the caller then holds.
    """
    if not own_files(workspace):
        return PROJECT_FOLDER
    return copy_project(workspace, (place or workspace).private_folder / "project")


def copy_project(workspace: Workspace, project: Path, **config: object) -> Path:
    """Write our models and the workspace's into `project`. `config` goes in its dbt_project.yml."""
    files = own_files(workspace)
    _check_names(files)
    shutil.rmtree(project, ignore_errors=True)
    for path in project_files():
        _write(project / path.relative_to(PROJECT_FOLDER), path.read_bytes())
    for path in files:
        copy = (project / path.relative_to(workspace.root)).with_suffix(path.suffix.lower())
        _write(copy, read_edited_text(path).encode())
    settings = project_config() | config
    settings["model-paths"].append(FOLDER)
    settings["on-run-start"] = ["{{ attach_rollups() }}"]
    _write(project / "dbt_project.yml", yaml.safe_dump(settings).encode())
    return project


def name_for_errors(name: str, file: str) -> str:
    """A dbt node's name, with its file if the node is one of the workspace's own."""
    return f"{name} ({file})" if file.startswith(f"{FOLDER}/") else name


def _check_names(files: list[Path]) -> None:
    ours = _MADE_WITHOUT_DBT | {
        path.stem
        for path in project_files()
        if path.suffix in (".sql", ".csv") and not path.is_relative_to(PROJECT_FOLDER / "macros")
    }
    seen: dict[str, Path] = {}
    for path in files:
        if path.suffix.lower() == ".py":
            raise DataError(path, "only SQL models are built; move it out of the folder")
        if path.suffix.lower() != ".sql":
            continue
        if not _NAME.fullmatch(path.stem):
            raise DataError(path, "name a model in lower-case letters, digits and underscores")
        if path.stem in ours:
            raise DataError(
                path, f"fleetgauge has its own {path.stem}; rename it, as in site_{path.name}"
            )
        if seen.setdefault(path.stem, path) != path:
            raise DataError(path, f"{seen[path.stem]} has the same name; rename one of them")


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
