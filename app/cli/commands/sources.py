from fleetgauge.app.cli import output
from fleetgauge.app.cli.parameters import DEFAULT_WORKSPACE, JsonOption, WorkspaceOption
from fleetgauge.app.wording import data_quality as words
from fleetgauge.warehouse import Workspace
from fleetgauge.warehouse.manifest import Source


def sources(workspace: WorkspaceOption = DEFAULT_WORKSPACE, as_json: JsonOption = False) -> None:
    """List the files that were ingested.

    Example: fleetgauge sources --json
    """
    folder = Workspace(workspace)
    folder.require()
    listed = folder.sources()
    if as_json:
        output.print_json([source_document(source) for source in listed])
    elif not listed:
        output.say("Nothing has been ingested yet; run `fleetgauge ingest FILE`.")
    else:
        output.print_table(words.SOURCES, map(words.source_row, listed))


def source_document(source: Source) -> dict[str, object]:
    return {"file": source.path} | source.model_dump(exclude={"path", "reading_id", "parts"})
