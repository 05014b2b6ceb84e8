from typing import Annotated

from fleetgauge.app.cli import output
from fleetgauge.app.cli.number_lists import parse_numbers
from fleetgauge.app.cli.options import option
from fleetgauge.app.cli.request import Request


def replay(
    request: Request,
    segment_nodes: Annotated[
        list[str] | None, option("N,…", "Sizes for Slurm's --segment.")
    ] = None,
    domain_gpus: Annotated[
        list[str] | None, option("N,…", "Cut the fleet into blocks of so many GPUs.")
    ] = None,
    spare_nodes: Annotated[
        list[str] | None, option("N,…", "Nodes that each block keeps spare.")
    ] = None,
    spare_blocks: Annotated[list[str] | None, option("N,…", "Whole blocks kept spare.")] = None,
) -> None:
    """Replay the jobs and outages under other segments, domains and spares.

    Example: fleetgauge replay --segment-nodes 4,16 --spare-nodes 0,2
    """
    from fleetgauge.analytics import replay as model
    from fleetgauge.app.topics.capacity import replay as topic

    choices = model.Choices(
        parse_numbers("--domain-gpus", domain_gpus),
        parse_numbers("--segment-nodes", segment_nodes),
        parse_numbers("--spare-nodes", spare_nodes, smallest=0),
        parse_numbers("--spare-blocks", spare_blocks, smallest=0),
    )
    with request.open() as warehouse, output.showing_progress() as progress:
        report = model.replay(warehouse, request.scope, choices, progress)
    simulated = any(pool.simulated for pool in report.pools)
    request.answer(topic.blocks(report), report, simulated=simulated)
