from typing import Annotated

import typer

from fleetgauge.analytics import Scope
from fleetgauge.app.cli import options, output
from fleetgauge.app.cli.number_lists import parse_numbers
from fleetgauge.app.cli.opening import open_warehouse


def replay(
    segment_nodes: Annotated[
        list[str] | None, typer.Option(metavar="N,…", help="Sizes for Slurm's --segment.")
    ] = None,
    domain_gpus: Annotated[
        list[str] | None,
        typer.Option(metavar="N,…", help="Cut the fleet into blocks of so many GPUs."),
    ] = None,
    spare_nodes: Annotated[
        list[str] | None, typer.Option(metavar="N,…", help="Nodes that each block keeps spare.")
    ] = None,
    spare_blocks: Annotated[
        list[str] | None, typer.Option(metavar="N,…", help="Whole blocks kept spare.")
    ] = None,
    from_day: options.From = None,
    to_day: options.To = None,
    cluster: options.Cluster = None,
    workspace: options.Workspace = options.DEFAULT_WORKSPACE,
    as_json: options.Json = False,
) -> None:
    """Replay the jobs and outages under other segments, domains and spares.

    Example: fleetgauge replay --segment-nodes 4,16 --spare-nodes 0,2
    """
    from fleetgauge.analytics import replay as model
    from fleetgauge.app.topics.capacity import replay as topic

    scope = Scope(from_day, to_day, cluster)
    choices = model.Choices(
        parse_numbers("--domain-gpus", domain_gpus),
        parse_numbers("--segment-nodes", segment_nodes),
        parse_numbers("--spare-nodes", spare_nodes, smallest=0),
        parse_numbers("--spare-blocks", spare_blocks, smallest=0),
    )
    with open_warehouse(workspace) as warehouse, output.showing_progress() as progress:
        report = model.replay(warehouse, scope, choices, progress)
    simulated = any(pool.simulated for pool in report.pools)
    output.answer(topic.blocks(report), report, as_json=as_json, simulated=simulated)
