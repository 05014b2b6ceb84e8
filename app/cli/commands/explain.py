from typing import Annotated

import typer

from fleetgauge import analytics
from fleetgauge.analytics.causes.timelines import Kind
from fleetgauge.app.cli.request import Request
from fleetgauge.app.topics.interruptions import listing, story


def explain(
    request: Request,
    name: Annotated[
        str | None,
        typer.Argument(
            metavar="[ID]",
            help="An interruption, incident, job, node or GPU serial. With none, a list.",
        ),
    ] = None,
    kind: Annotated[Kind | None, typer.Option(help="What ID is, where it names two.")] = None,
    limit: Annotated[
        int, typer.Option(min=1, help="Show the latest so many rows. --json has them all.")
    ] = 50,
) -> None:
    """Tell what happened to an interruption, a job or a node, down to the lines of its logs.

    Example: fleetgauge explain 1006
    """
    with request.open() as warehouse:
        if name is None:
            found = analytics.interruptions(warehouse, request.scope)
            is_simulated = any(source.simulated for source in warehouse.workspace.sources())
            blocks = listing.on_record(found, limit)
            document = {"simulated": is_simulated, "interruptions": found}
        else:
            told = analytics.explain(warehouse, name, request.scope, kind)
            blocks, document, is_simulated = story.blocks(told, limit), vars(told), told.simulated
    request.answer(blocks, document, simulated=is_simulated)
