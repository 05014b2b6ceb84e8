from fleetgauge.analytics import Scope
from fleetgauge.app.cli import output
from fleetgauge.app.cli.opening import answering
from fleetgauge.app.cli.parameters import (
    DEFAULT_WORKSPACE,
    ClusterOption,
    FromOption,
    JsonOption,
    ToOption,
    WorkspaceOption,
)


def repairs(
    from_day: FromOption = None,
    to_day: ToOption = None,
    cluster: ClusterOption = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    as_json: JsonOption = False,
) -> None:
    """Show how long repairs take, whether they are checked, and whether they hold.

    Example: fleetgauge hardware repairs
    """
    from fleetgauge.analytics.hardware import repairs as analysis
    from fleetgauge.app.topics.hardware.repairs import blocks

    with answering(workspace, cluster) as warehouse:
        found = analysis.repairs(warehouse, Scope(from_day, to_day, cluster))
    output.answer(blocks(found), found, as_json=as_json)
