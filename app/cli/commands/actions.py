from dataclasses import asdict
from typing import Annotated

import typer

from fleetgauge.app.cli import output
from fleetgauge.app.cli.opening import answering
from fleetgauge.app.cli.parameters import (
    DEFAULT_WORKSPACE,
    ClusterOption,
    JsonOption,
    WorkspaceOption,
)
from fleetgauge.app.wording import hardware as hardware_wording


def actions(
    scontrol: Annotated[
        bool, typer.Option("--scontrol", help="Print only the scontrol lines. None is ever run.")
    ] = False,
    cluster: ClusterOption = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    as_json: JsonOption = False,
) -> None:
    """Rank the nodes to drain, reset, retire, return or release, by gain net of cost.

    Example: fleetgauge actions --scontrol > to-review.sh
    """
    from fleetgauge.analytics import actions as acting

    with answering(workspace, cluster) as warehouse:
        found = acting.actions(warehouse, cluster)
        for sentence in acting.blind_spots(warehouse, cluster):
            output.warn(sentence)
    lines = [each.command for each in found if each.command]
    if as_json:
        output.print_json([asdict(each) for each in found])
    elif scontrol:
        for line in lines:
            output.say(line)
    else:
        output.say(hardware_wording.actions_answer(found), "bold")
        if found:
            output.say()
            output.print_table(hardware_wording.ACTION_HEADER, hardware_wording.action_rows(found))
            output.say(hardware_wording.ACTION_UNITS)
        _print_list(
            "Evidence", [f"{each.node}: {line}" for each in found for line in each.evidence]
        )
        _print_list("To review and run yourself", lines)


def _print_list(title: str, lines: list[str]) -> None:
    if lines:
        output.say()
        output.say(title, "bold")
    for line in lines:
        output.say(f"  {line}")
