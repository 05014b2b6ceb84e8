from typing import Annotated

import typer

from fleetgauge.app.cli import options, output
from fleetgauge.app.cli.opening import answering
from fleetgauge.app.document.blocks import Caveat, Paragraph


def actions(
    scontrol: Annotated[
        bool, typer.Option("--scontrol", help="Print only the scontrol lines. None is ever run.")
    ] = False,
    cluster: options.Cluster = None,
    workspace: options.Workspace = options.DEFAULT_WORKSPACE,
    as_json: options.Json = False,
) -> None:
    """Rank the nodes to drain, reset, retire, return or release, by gain net of cost.

    Example: fleetgauge actions --scontrol > to-review.sh
    """
    from fleetgauge.analytics import actions as acting
    from fleetgauge.app.topics.hardware import actions as topic

    with answering(workspace, cluster) as warehouse:
        found, blind = acting.actions(warehouse, cluster), acting.blind_spots(warehouse, cluster)
    if scontrol and not as_json:
        output.answer([*map(Paragraph, topic.commands(found)), *map(Caveat, blind)])
    else:
        output.answer(topic.blocks(found, blind), found, as_json=as_json)
