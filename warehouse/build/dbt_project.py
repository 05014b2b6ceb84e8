"""What a build of the dbt project depends on."""

import hashlib

import yaml

from fleetgauge.warehouse.build.own_models import own_files
from fleetgauge.warehouse.dbt_files import PROJECT_FOLDER, project_files
from fleetgauge.warehouse.workspace.feeds import feed_problems
from fleetgauge.warehouse.workspace.folder import Workspace
from fleetgauge.warehouse.workspace.settings import Settings

WITHOUT_OWN_MODELS = "-without-own-models"
"""Appended to the stored fingerprint of a build that left out the workspace's own models."""


def build_fingerprint(workspace: Workspace) -> str:
    """Digest everything that decides a build's rows, so that an unchanged one can be skipped.

    It starts with `models_digest`, so that a build made by another release can be recognised.
    """
    digest = hashlib.sha256(inputs_digest(workspace).encode())
    for path in own_files(workspace):
        digest.update(bytes(path.relative_to(workspace.root)) + b"\0" + path.read_bytes())
    return f"{models_digest()}-{digest.hexdigest()}"


def inputs_digest(workspace: Workspace) -> str:
    """Digest what the models read: the data, the settings, the catalogues and the overrides."""
    settings = workspace.settings().model_dump_json(
        include={"targets": True, "metrics": True, "storage": {"keep_telemetry_days"}}
    )
    digest = hashlib.sha256(f"{settings}{feed_problems(workspace)}".encode())
    edited = [*workspace.catalogues_folder.glob("*.csv"), *workspace.root.glob("overrides.csv")]
    for path in [workspace.manifest_file, *sorted(edited)]:
        digest.update(path.read_bytes())
    return digest.hexdigest()


def models_digest() -> str:
    """Digest the dbt project's files, with their names."""
    digest = hashlib.sha256()
    for path in project_files():
        digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()


def ingested_schemas() -> dict[str, dict[str, str]]:
    """Raw table → column → SQL type, as the dbt project declares its sources."""
    (source,) = yaml.safe_load((PROJECT_FOLDER / "staging/_ingested.yml").read_bytes())["sources"]
    return {
        table["name"]: {column["name"]: column["data_type"] for column in table["columns"]}
        for table in source["tables"]
    }


def dbt_variables(settings: Settings) -> dict[str, object]:
    targets = {f"target_{name}": value for name, value in settings.targets}
    return settings.metrics.model_dump() | targets | {"burst_factor": settings.review.burst_factor}
