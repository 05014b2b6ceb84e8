import shlex
from typing import Annotated

import typer

from fleetgauge.app import wording
from fleetgauge.app.cli import options, output
from fleetgauge.app.cli.commands.build import build_with_progress
from fleetgauge.app.cli.commands.sources import source_document
from fleetgauge.warehouse import Workspace
from fleetgauge.warehouse.store import raw_store


def forget(
    file: Annotated[str, typer.Argument(help="Its path, name, folder or id from `sources`.")],
    no_build: options.NoBuild = False,
    workspace: options.Workspace = options.DEFAULT_WORKSPACE,
    as_json: options.Json = False,
) -> None:
    """Take an ingested file out again, and build. `restore` undoes it; the file is not touched.

    Example: fleetgauge forget faults.csv
    """
    folder = Workspace(workspace)
    forgotten = raw_store.forget(folder, file)
    if as_json:
        output.print_json([source_document(source) for source in forgotten])
    else:
        for source in forgotten:
            output.say(f"Forgot {source.path} ({wording.counted(source.rows, 'row')}).")
        if days := folder.settings().storage.keep_forgotten_days:
            undo = f"fleetgauge restore {shlex.quote(file)}"
            output.say(f"For {wording.counted(days, 'day')}, `{undo}` undoes this.")
    if not no_build:
        build_with_progress(workspace)
