from dataclasses import asdict
from typing import Annotated

import typer

from fleetgauge.analytics import Scope
from fleetgauge.analytics.performance.checks import checks as find_checks
from fleetgauge.analytics.scope import is_simulated, require_cluster, require_platform
from fleetgauge.app.cli import output
from fleetgauge.app.cli.opening import open_warehouse
from fleetgauge.app.cli.parameters import (
    DEFAULT_WORKSPACE,
    ClusterOption,
    FromOption,
    JsonOption,
    PlatformOption,
    ToOption,
    WorkspaceOption,
)
from fleetgauge.app.performance_topics import Summary
from fleetgauge.app.wording import SIMULATED, check_tables
from fleetgauge.app.wording import checks as check_wording
from fleetgauge.warehouse import Warehouse

MOST_ROWS = 10


def checks(
    show_all: Annotated[
        bool, typer.Option("--all", help=f"List every row, and not the first {MOST_ROWS}.")
    ] = False,
    from_day: FromOption = None,
    to_day: ToOption = None,
    cluster: ClusterOption = None,
    platform: PlatformOption = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    as_json: JsonOption = False,
) -> None:
    """Find slow nodes and links by their tests, what to test next, and what escapes each check.

    Example: fleetgauge performance checks --all
    """
    limit = None if show_all or as_json else MOST_ROWS
    scope = Scope(from_day, to_day, cluster, platform)
    with open_warehouse(workspace) as warehouse:
        found = find_checks(warehouse, scope, limit)
        # Checks may be all that is known of a cluster or a platform.
        if check_wording.is_empty(found):
            require_cluster(warehouse, cluster)
            require_platform(warehouse, scope)
        if found.simulated or is_simulated(warehouse, cluster):
            output.tell(SIMULATED)
    if as_json:
        output.print_json(asdict(found))
    else:
        output.say(check_wording.answer(found), "bold")
        for table in check_tables.tables(found, limit):
            output.say()
            output.say(table.title, "bold")
            output.print_table(table.header, table.rows)
            if table.is_cut:
                output.say(f"These are the first {len(table.rows)}; --all lists every one.")
            if table.note:
                output.say(table.note)
    if from_day or to_day:
        output.tell("The period limits the runs and escapes. The rest is as of the newest records.")
    for sentence in check_wording.caveats(found):
        output.warn(sentence)


def summary(warehouse: Warehouse, scope: Scope) -> Summary:
    found = find_checks(warehouse, scope, limit=0)
    figures: dict[str, object] = {
        "nodes": found.benchmarks.by_verdict,
        "links": found.probes.by_verdict,
        "nodes_due": found.cover.nodes_due,
        "escapes": [asdict(each) for each in found.escapes],
    }
    return Summary(check_wording.answer(found), figures)
