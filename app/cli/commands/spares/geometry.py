from typing import Annotated

import typer

from fleetgauge.analytics import Scope
from fleetgauge.analytics.capacity import geometry as model
from fleetgauge.app.cli import options, output
from fleetgauge.app.cli.number_lists import parse_numbers
from fleetgauge.app.cli.opening import open_warehouse


def geometry(
    domain_gpus: Annotated[
        list[str] | None,
        typer.Option(metavar="N,…", help="Sizes of NVLink domain. By default, 8,36,72,576."),
    ] = None,
    tensor_parallel: Annotated[
        list[str] | None,
        typer.Option(metavar="N,…", help="GPUs in a group. By default, 8,16,32,64."),
    ] = None,
    bypass_nodes: Annotated[
        list[str] | None,
        typer.Option(
            metavar="K,…", help="Failed nodes in a row that a ring steps over. By default, 0,1,2."
        ),
    ] = None,
    from_day: options.From = None,
    to_day: options.To = None,
    cluster: options.Cluster = None,
    workspace: options.Workspace = options.DEFAULT_WORKSPACE,
    as_json: options.Json = False,
) -> None:
    """Show the GPUs wasted by domain size and tensor-parallel size, on your outages.

    Example: fleetgauge spares geometry --domain-gpus 72,144 --tensor-parallel 32,64
    """
    from fleetgauge.app.topics.capacity import geometry as topic

    scope = Scope(from_day, to_day, cluster)
    sizes = (
        parse_numbers("--domain-gpus", domain_gpus) or model.DOMAIN_GPUS,
        parse_numbers("--tensor-parallel", tensor_parallel) or model.TENSOR_PARALLEL,
        parse_numbers("--bypass-nodes", bypass_nodes, smallest=0) or model.BYPASS_NODES,
    )
    with open_warehouse(workspace) as warehouse:
        report = model.geometry(warehouse, scope, *sizes)
    simulated = any(pool.simulated for pool in report.pools)
    output.answer(topic.blocks(report), report, as_json=as_json, simulated=simulated)
