"""What should be done with which node?"""

from collections.abc import Sequence
from dataclasses import replace

from fleetgauge.analytics.actions import Action
from fleetgauge.app.document.blocks import Block, Caveat, Lines, Paragraph, Table, Verdict
from fleetgauge.app.document.cells import Cell, Word, whole
from fleetgauge.app.topics.hardware import tally
from fleetgauge.app.wording import counted_by_kind

AS_OF_NOW = Paragraph("As of the newest records, whatever the period.", "note")
"""For a page, whose period filter doesn't apply to the actions."""
_UNITS = (
    "In GPU-hours: the gain over 30 days, and the work lost while the GPUs are out. "
    "Nodes that are broken now come first."
)
_WHOLE_LIST = "`fleetgauge actions` lists them all, with the evidence and the `scontrol` lines."


def blocks(
    found: Sequence[Action], blind_spots: Sequence[str], most: int | None = None
) -> list[Block]:
    """With `most`, only the first actions, and neither their evidence nor their commands."""
    note = _UNITS if most is None else f"{_UNITS} {_WHOLE_LIST}"
    table = Table.of("", map(_row, found[:most]), name="actions", note=note, row_count=len(found))
    table = replace(table, download=lambda: Table.of("", map(_full_row, found)))
    ranking: list[Block] = [Verdict(_answer(found, blind_spots)), *map(Caveat, blind_spots), table]
    if most is not None:
        return ranking
    evidence = ({"Node": each.node, "Evidence": line} for each in found for line in each.evidence)
    to_run = Lines("To review and run yourself", commands(found))
    return [*ranking, Table.of("", evidence, name="evidence for actions"), to_run]


def commands(found: Sequence[Action]) -> list[str]:
    return [each.command for each in found if each.command]


def action_places(found: Sequence[Action]) -> str:
    return counted_by_kind(each.component for each in found)


def _answer(found: Sequence[Action], blind_spots: Sequence[str]) -> str:
    if found:
        return f"Act on {action_places(found)}: {tally(each.action for each in found)}."
    if blind_spots:
        return "No node was found to need action, but inputs are missing."
    return "No node needs action."


def _row(each: Action) -> dict[str, Cell]:
    return {
        "Action": Word(f"{each.action} now", "bad") if each.is_urgent else each.action,
        "Node": each.node,
        "Cluster": each.cluster,
        "Why": each.reason,
        "Gain": whole(each.gain_gpu_hours),
        "Cost": whole(each.cost_gpu_hours),
        "Net gain": whole(each.net_gain_gpu_hours),
    }


def _full_row(each: Action) -> dict[str, Cell]:
    return {**_row(each), "Evidence": "; ".join(each.evidence), "Command": each.command or ""}
