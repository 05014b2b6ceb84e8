from typing import Annotated

import typer

from fleetgauge.analytics import Scope
from fleetgauge.analytics.performance.checks import checks as find_checks
from fleetgauge.analytics.scope import is_simulated, require_cluster, require_platform
from fleetgauge.app.cli import options, output
from fleetgauge.app.cli.opening import open_warehouse
from fleetgauge.app.wording import SIMULATED

MOST_ROWS = 10


def checks(
    show_all: Annotated[
        bool, typer.Option("--all", help=f"List every row, and not the first {MOST_ROWS}.")
    ] = False,
    from_day: options.From = None,
    to_day: options.To = None,
    cluster: options.Cluster = None,
    platform: options.Platform = None,
    workspace: options.Workspace = options.DEFAULT_WORKSPACE,
    as_json: options.Json = False,
) -> None:
    """Find slow nodes and links by their tests, what to test next, and what escapes each check.

    Example: fleetgauge performance checks --all
    """
    from fleetgauge.app.topics.performance.checks import blocks, is_empty

    limit = None if show_all or as_json else MOST_ROWS
    scope = Scope(from_day, to_day, cluster, platform)
    with open_warehouse(workspace) as warehouse:
        found = find_checks(warehouse, scope, limit)
        # Checks may be all that is known of a cluster or a platform.
        if is_empty(found):
            require_cluster(warehouse, cluster)
            require_platform(warehouse, scope)
        if found.simulated or is_simulated(warehouse, cluster):
            output.tell(SIMULATED)
    output.answer(blocks(found, limit), found, as_json=as_json)
