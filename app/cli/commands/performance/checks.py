from typing import Annotated

import typer

from fleetgauge.analytics.performance.checks import checks as find_checks
from fleetgauge.analytics.scope import is_simulated, require_cluster, require_platform
from fleetgauge.app.cli import output
from fleetgauge.app.cli.request import PlatformRequest
from fleetgauge.app.wording import SIMULATED

MOST_ROWS = 10


def checks(
    request: PlatformRequest,
    show_all: Annotated[
        bool, typer.Option("--all", help=f"List every row, and not the first {MOST_ROWS}.")
    ] = False,
) -> None:
    """Find slow nodes and links by their tests, what to test next, and what escapes each check.

    Example: fleetgauge performance checks --all
    """
    from fleetgauge.app.topics.performance.checks import blocks, is_empty

    limit = None if show_all or request.as_json else MOST_ROWS
    with request.open() as warehouse:
        found = find_checks(warehouse, request.scope, limit)
        # Checks may be all that is known of a cluster or a platform.
        if is_empty(found):
            require_cluster(warehouse, request.cluster)
            require_platform(warehouse, request.scope)
        if found.simulated or is_simulated(warehouse, request.cluster):
            output.tell(SIMULATED)
    request.answer(blocks(found, limit), found)
