from typing import Annotated

import typer

from fleetgauge import analytics
from fleetgauge.analytics import Scope
from fleetgauge.analytics.causes.timelines import Kind
from fleetgauge.app.cli import options, output
from fleetgauge.app.cli.opening import open_warehouse
from fleetgauge.app.topics.interruptions import listing, story


def explain(
    name: Annotated[
        str | None,
        typer.Argument(
            metavar="[ID]",
            help="An interruption, incident, job, node or GPU serial. With none, a list.",
        ),
    ] = None,
    from_day: options.From = None,
    to_day: options.To = None,
    cluster: options.Cluster = None,
    kind: Annotated[Kind | None, typer.Option(help="What ID is, where it names two.")] = None,
    limit: Annotated[
        int, typer.Option(min=1, help="Show the latest so many rows. --json has them all.")
    ] = 50,
    workspace: options.Workspace = options.DEFAULT_WORKSPACE,
    as_json: options.Json = False,
) -> None:
    """Tell what happened to an interruption, a job or a node, down to the lines of its logs.

    Example: fleetgauge explain 1006
    """
    scope = Scope(from_day, to_day, cluster)
    with open_warehouse(workspace) as warehouse:
        if name is None:
            found = analytics.interruptions(warehouse, scope)
            is_simulated = any(source.simulated for source in warehouse.workspace.sources())
            blocks = listing.on_record(found, limit)
            document = {"simulated": is_simulated, "interruptions": found}
        else:
            told = analytics.explain(warehouse, name, scope, kind)
            blocks, document, is_simulated = story.blocks(told, limit), vars(told), told.simulated
    output.answer(blocks, document, as_json=as_json, simulated=is_simulated)
