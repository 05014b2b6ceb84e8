from typing import Annotated

from fleetgauge.analytics.capacity import geometry as model
from fleetgauge.app.cli.number_lists import parse_numbers
from fleetgauge.app.cli.options import option
from fleetgauge.app.cli.request import Request


def geometry(
    request: Request,
    domain_gpus: Annotated[
        list[str] | None, option("N,…", "Sizes of NVLink domain. By default, 8,36,72,576.")
    ] = None,
    tensor_parallel: Annotated[
        list[str] | None, option("N,…", "GPUs in a group. By default, 8,16,32,64.")
    ] = None,
    bypass_nodes: Annotated[
        list[str] | None,
        option("K,…", "Failed nodes in a row that a ring steps over. By default, 0,1,2."),
    ] = None,
) -> None:
    """Show the GPUs wasted by domain size and tensor-parallel size, on your outages.

    Example: fleetgauge spares geometry --domain-gpus 72,144 --tensor-parallel 32,64
    """
    from fleetgauge.app.topics.capacity import geometry as topic

    sizes = (
        parse_numbers("--domain-gpus", domain_gpus) or model.DOMAIN_GPUS,
        parse_numbers("--tensor-parallel", tensor_parallel) or model.TENSOR_PARALLEL,
        parse_numbers("--bypass-nodes", bypass_nodes, smallest=0) or model.BYPASS_NODES,
    )
    with request.open() as warehouse:
        report = model.geometry(warehouse, request.scope, *sizes)
    simulated = any(pool.simulated for pool in report.pools)
    request.answer(topic.blocks(report), report, simulated=simulated)
