from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fleetgauge.app.cli import output
from fleetgauge.app.cli.commands.sources import warn_of_unlisted_files
from fleetgauge.app.cli.parameters import DEFAULT_WORKSPACE, JsonOption, WorkspaceOption
from fleetgauge.warehouse import Workspace

if TYPE_CHECKING:
    from fleetgauge.warehouse.building import BuildResult


def build(
    full_refresh: Annotated[
        bool, typer.Option("--full-refresh", help="Build even if nothing has changed.")
    ] = False,
    target: Annotated[
        str | None,
        typer.Option(help="The engine: duckdb, or spark. The settings give the default."),
    ] = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    as_json: JsonOption = False,
) -> None:
    """Run the dbt models and their tests, and publish warehouse.duckdb.

    Example: fleetgauge build
    """
    result = build_with_progress(workspace, full_refresh=full_refresh, target=target)
    warn_of_unlisted_files(Workspace(workspace))
    if as_json:
        output.print_json(asdict(result))
    elif result.built:
        output.say(f"Built {Workspace(workspace).database_file}; its tests passed.")
    else:
        output.say("The warehouse is up to date.")


def build_with_progress(
    workspace: Path, *, full_refresh: bool = False, target: str | None = None
) -> "BuildResult":
    from fleetgauge.ingest import raw_schemas
    from fleetgauge.warehouse import building

    with output.showing_progress() as progress:
        return building.build(
            Workspace(workspace),
            raw_schemas(),
            full_refresh=full_refresh,
            progress=progress,
            target=target,
        )
