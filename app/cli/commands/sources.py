from typing import Annotated

import typer

from fleetgauge.app.cli import options, output
from fleetgauge.app.document.blocks import Paragraph
from fleetgauge.app.topics.data_quality import files
from fleetgauge.warehouse import Workspace
from fleetgauge.warehouse.store import superseding
from fleetgauge.warehouse.store.manifest import Source
from fleetgauge.warehouse.store.manifest_copies import advice_on_unlisted_files


def sources(
    superseded: Annotated[
        bool,
        typer.Option(
            "--superseded", help="List the rows that later versions corrected or removed."
        ),
    ] = False,
    workspace: options.Workspace = options.DEFAULT_WORKSPACE,
    as_json: options.Json = False,
) -> None:
    """List the files that were ingested.

    Example: fleetgauge sources --json
    """
    folder = Workspace(workspace)
    folder.require()
    warn_of_unlisted_files(folder)
    if superseded:
        _list_superseded(folder, as_json=as_json)
        return
    listed = folder.sources()
    older = {source_id for _, source_id in superseding.superseded(listed)}
    document = [source_document(s) | {"superseded": s.source_id in older} for s in listed]
    nothing = Paragraph("Nothing has been ingested yet; run `fleetgauge ingest FILE`.")
    output.answer([files.stored(listed, older) if listed else nothing], document, as_json=as_json)


def source_document(source: Source) -> dict[str, object]:
    hidden = {"path", "reading_id", "parts", "paths", "version"}
    return {"file": source.path} | source.model_dump(exclude=hidden)


def warn_of_unlisted_files(workspace: Workspace) -> None:
    if advice := advice_on_unlisted_files(workspace):
        output.warn(advice)


def _list_superseded(workspace: Workspace, *, as_json: bool) -> None:
    from fleetgauge.ingest.pipeline.superseded_rows import superseded_rows

    rows = superseded_rows(workspace)
    lines = [
        f"{row.file}, line {row.line} of version {row.source_id}: "
        + ", ".join(f"{name}={value}" for name, value in row.cells.items())
        for row in rows
    ] or ["No row has been corrected or removed by a later version of its file."]
    output.answer([*map(Paragraph, lines)], rows, as_json=as_json)
