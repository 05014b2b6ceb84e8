from typing import Annotated

import typer

from fleetgauge import analytics
from fleetgauge.app.cli import options, output
from fleetgauge.app.cli.commands.build import build_with_progress
from fleetgauge.app.cli.options import option
from fleetgauge.app.document.blocks import Paragraph
from fleetgauge.warehouse import Warehouse


def override(
    interruption_id: Annotated[str, typer.Argument(metavar="ID", help="As `explain` lists it.")],
    reason: Annotated[str, option("TEXT", "Why. It is kept with the change.")],
    author: Annotated[str, option("NAME", "Who decided.", envvar="USER")] = "",
    failure_class: Annotated[
        str | None, option("CLASS", "Its true failure class.", "--class")
    ] = None,
    owner: Annotated[str | None, option("NAME", "vendor, operator, facility or unknown.")] = None,
    merge_into: Annotated[str | None, option("ID", "It is a duplicate of this one.")] = None,
    exclude: Annotated[bool, typer.Option("--exclude", help="It was no interruption.")] = False,
    dispute: Annotated[bool, typer.Option("--dispute", help="Mark it; it still counts.")] = False,
    reset: Annotated[bool, typer.Option("--reset", help="Undo its earlier overrides.")] = False,
    no_build: options.NoBuild = False,
    workspace: options.Workspace = options.DEFAULT_WORKSPACE,
    as_json: options.Json = False,
) -> None:
    """Correct an interruption in overrides.csv, and build. The correction outlives every rebuild.

    Example: fleetgauge override 3f2a9c1e7b5d8046 --class network --reason "Bad optic, ticket 4411"
    """
    with Warehouse.open(workspace) as warehouse:
        lines = analytics.override(
            warehouse,
            interruption_id,
            author=author,
            reason=reason,
            failure_class=failure_class,
            owner=owner,
            merge_into=merge_into,
            exclude=exclude,
            dispute=dispute,
            reset=reset,
        )
    changes = ", ".join(f"{line.action} {line.value}".strip() for line in lines)
    said = Paragraph(f"Recorded in {warehouse.workspace.overrides_file}: {changes}.")
    output.answer([said], lines, as_json=as_json)
    if not no_build:
        build_with_progress(workspace)
