from typing import Annotated

import typer

from fleetgauge.app import wording
from fleetgauge.app.cli import options, output
from fleetgauge.app.cli.commands.build import build_with_progress
from fleetgauge.app.cli.commands.sources import source_document
from fleetgauge.app.document.blocks import Paragraph
from fleetgauge.app.topics.data_quality import files
from fleetgauge.warehouse import UsageError, Workspace
from fleetgauge.warehouse.store import raw_store
from fleetgauge.warehouse.store.storing import kept_until


def restore(
    file: Annotated[
        str | None, typer.Argument(help="As `forget` named it. With none, list what is kept.")
    ] = None,
    manifest: Annotated[
        bool,
        typer.Option("--manifest", help="Get back what a damaged or older manifest.json lacks."),
    ] = False,
    no_build: options.NoBuild = False,
    workspace: options.Workspace = options.DEFAULT_WORKSPACE,
    as_json: options.Json = False,
) -> None:
    """Undo a `forget`, and build.

    Example: fleetgauge restore faults.csv
    """
    folder = Workspace(workspace)
    if manifest and file is not None:
        raise UsageError("--manifest restores every file that the manifest lacks; name no FILE.")
    if file is None and not manifest:
        _list_forgotten(folder, as_json=as_json)
        return
    restored = (
        raw_store.restore_manifest(folder) if file is None else raw_store.restore(folder, file)
    )
    lines = [f"Restored {s.path} ({wording.counted(s.rows, 'row')})." for s in restored]
    said = map(Paragraph, lines or ["The manifest lists every file that its copies do."])
    output.answer([*said], [*map(source_document, restored)], as_json=as_json)
    if not no_build:
        build_with_progress(workspace)


def _list_forgotten(folder: Workspace, *, as_json: bool) -> None:
    folder.require()
    kept = [(gone.source, kept_until(folder, gone)) for gone in folder.manifest().forgotten]
    document = [source_document(source) | {"kept_until": until} for source, until in kept]
    listed = files.forgotten(kept) if kept else Paragraph("No forgotten file is kept.")
    output.answer([listed], document, as_json=as_json)
