"""The files of the dbt project that fleetgauge ships."""

from pathlib import Path
from typing import Any

import yaml

PROJECT_FOLDER = Path(__file__).parents[1] / "models"
# Running dbt in a clone leaves these beside the models.
_WRITTEN_BY_DBT = ("target", "logs")


def project_files() -> list[Path]:
    """The project's source files, in order."""
    return sorted(
        path
        for path in PROJECT_FOLDER.rglob("*")
        if path.suffix in (".sql", ".yml", ".csv", ".md")
        and path.relative_to(PROJECT_FOLDER).parts[0] not in _WRITTEN_BY_DBT
    )


def project_config() -> dict[str, Any]:
    """The content of dbt_project.yml."""
    config: dict[str, Any] = yaml.safe_load((PROJECT_FOLDER / "dbt_project.yml").read_bytes())
    return config
