import typer

from fleetgauge.app.cli import options, output
from fleetgauge.app.cli.opening import open_warehouse


def check(
    workspace: options.Workspace = options.DEFAULT_WORKSPACE,
    as_json: options.Json = False,
    data_docs: options.DataDocs = None,
) -> None:
    """Check freshness, gaps and coverage. Fails if a flaw in the data makes a figure wrong.

    Example: fleetgauge check
    """
    from fleetgauge.app.topics.data_quality import checkup
    from fleetgauge.ingest.quality.built_tables import run_suites

    with open_warehouse(workspace) as warehouse:
        found = checkup.gather(warehouse, run_suites(warehouse, data_docs))
    sources = [vars(each) | {"age_hours": checkup.age_hours(each)} for each in found.sources]
    document = vars(found) | {"sources": sources}
    output.answer(checkup.blocks(found), document, as_json=as_json, simulated=found.simulated)
    if data_docs:
        output.tell(f"The Data Docs are in {data_docs / 'index.html'}.")
    if not found.passed:
        raise typer.Exit(1)
