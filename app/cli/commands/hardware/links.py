from typing import Annotated

from fleetgauge.app.cli import options, output
from fleetgauge.app.cli.opening import answering
from fleetgauge.app.cli.options import option


def links(
    state: Annotated[
        list[str] | None,
        option(
            "STATE",
            "List all that are degraded, suspect, transient, healthy or unknown. Repeatable.",
            "--state",
        ),
    ] = None,
    cluster: options.Cluster = None,
    workspace: options.Workspace = options.DEFAULT_WORKSPACE,
    as_json: options.Json = False,
) -> None:
    """List the degraded NVLinks, and the parts that they point to.

    Example: fleetgauge hardware links --state transient
    """
    from fleetgauge.analytics.hardware.links import TROUBLED, link_health
    from fleetgauge.app.topics.hardware.links import blocks

    with answering(workspace, cluster) as warehouse:
        found = link_health(warehouse, cluster, tuple(state or TROUBLED))
    output.answer(blocks(found, most_printed=None if state else 30), found, as_json=as_json)
