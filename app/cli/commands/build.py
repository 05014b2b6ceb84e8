from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fleetgauge.app.cli import options, output
from fleetgauge.app.cli.commands.sources import warn_of_unlisted_files
from fleetgauge.warehouse import Workspace
from fleetgauge.warehouse.workspace.own_code import MISSING_MODELS, OwnCode

if TYPE_CHECKING:
    from fleetgauge.warehouse.build.building import BuildResult


def build(
    full_refresh: Annotated[
        bool, typer.Option("--full-refresh", help="Build even if nothing has changed.")
    ] = False,
    target: Annotated[
        str | None,
        typer.Option(help="The engine: duckdb, or spark. The settings give the default."),
    ] = None,
    workspace: options.Workspace = options.DEFAULT_WORKSPACE,
    as_json: options.Json = False,
    own_code: Annotated[
        OwnCode, typer.Option(help="Whether the workspace's own models and Spark settings run.")
    ] = OwnCode.RUN,
) -> None:
    """Run the dbt models and their tests, and publish warehouse.duckdb.

    Example: fleetgauge build
    """
    result = build_with_progress(workspace, own_code, full_refresh=full_refresh, target=target)
    warn_of_unlisted_files(Workspace(workspace))
    if as_json:
        output.print_json({"built": result.built, "nodes": result.nodes})
    elif result.built:
        caveat = ", with the warnings above" if result.warnings else ""
        output.say(f"Built {Workspace(workspace).database_file}; its tests passed{caveat}.")
    else:
        output.say("The warehouse is up to date.")


def build_with_progress(
    workspace: Path,
    own_code: OwnCode = OwnCode.IF_APPROVED,
    *,
    full_refresh: bool = False,
    target: str | None = None,
) -> "BuildResult":
    from fleetgauge.ingest import raw_schemas
    from fleetgauge.warehouse.build import building

    with output.showing_progress() as progress:
        result = building.build(
            Workspace(workspace),
            raw_schemas(),
            full_refresh=full_refresh,
            progress=progress,
            target=target,
            own_code=own_code,
        )
    for warning in result.warnings:
        output.warn(warning)
    if result.lacks_own_models:
        output.warn(MISSING_MODELS)
    return result
