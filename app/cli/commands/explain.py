from dataclasses import asdict
from typing import Annotated

import typer

from fleetgauge import analytics
from fleetgauge.analytics import Interruption, Scope, Story
from fleetgauge.analytics.causes.timelines import Kind
from fleetgauge.app import wording
from fleetgauge.app.cli import output
from fleetgauge.app.cli.opening import open_warehouse
from fleetgauge.app.cli.parameters import (
    DEFAULT_WORKSPACE,
    ClusterOption,
    FromOption,
    JsonOption,
    ToOption,
    WorkspaceOption,
)
from fleetgauge.app.wording import interruption as interruption_wording


def explain(
    name: Annotated[
        str | None,
        typer.Argument(
            metavar="[ID]",
            help="An interruption, incident, job, node or GPU serial. With none, a list.",
        ),
    ] = None,
    from_day: FromOption = None,
    to_day: ToOption = None,
    cluster: ClusterOption = None,
    kind: Annotated[Kind | None, typer.Option(help="What ID is, where it names two.")] = None,
    limit: Annotated[
        int, typer.Option(min=1, help="Show the latest so many rows. --json has them all.")
    ] = 50,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    as_json: JsonOption = False,
) -> None:
    """Tell what happened to an interruption, a job or a node, down to the lines of its logs.

    Example: fleetgauge explain 1006
    """
    scope = Scope(from_day, to_day, cluster)
    with open_warehouse(workspace) as warehouse:
        if name is None:
            found = analytics.interruptions(warehouse, scope)
            is_simulated = any(source.simulated for source in warehouse.workspace.sources())
            _list(found, is_simulated, limit, as_json)
        elif as_json:
            output.print_json(asdict(analytics.explain(warehouse, name, scope, kind)))
        else:
            _tell(analytics.explain(warehouse, name, scope, kind), limit)


def _list(found: list[Interruption], is_simulated: bool, limit: int, as_json: bool) -> None:
    if as_json:
        output.print_json({"simulated": is_simulated, "interruptions": [*map(asdict, found)]})
        return
    output.say_if_simulated(is_simulated)
    hint = " `fleetgauge explain ID` tells the story of one." if found else ""
    output.say(f"{wording.counted(len(found), 'interruption')} on record.{hint}", "bold")
    _print_interruptions(found, limit)


def _tell(story: Story, limit: int) -> None:
    output.say_if_simulated(story.simulated)
    output.say(interruption_wording.headline(story), "bold")
    if story.kind == "interruption" and story.interruptions:
        output.say()
        output.print_facts(interruption_wording.facts(story.interruptions[0]))
    else:
        _print_interruptions(story.interruptions, limit)
    output.print_facts(("Override", interruption_wording.correction(r)) for r in story.overrides)
    if story.timeline:
        output.say()
        _say_left_out(len(story.timeline) - limit, "event")
    # Lines, not a table, so that a long message or path can be copied whole.
    for event in story.timeline[-limit:]:
        node = f"{event.node}: " if event.node else ""
        when = f"{event.occurred_at:%Y-%m-%d %H:%M:%S}"
        text = " ".join(interruption_wording.message(event).split())
        output.say(f"{when}  {event.kind.replace('_', ' '):<14}  {node}{text}")
        if event.path:
            output.say(f"{'':37}{interruption_wording.place(event)}", "dim")


def _print_interruptions(found: list[Interruption], limit: int) -> None:
    if found:
        output.say()
        _say_left_out(len(found) - limit, "interruption")
        output.print_table(
            ("ID", "When (UTC)", "Job", "Node", "Class", "Owner", "Confidence", "Standing"),
            (
                (
                    one.interruption_id,
                    f"{one.occurred_at:%Y-%m-%d %H:%M}",
                    one.job_id or "",
                    one.node or "",
                    one.failure_class,
                    one.owner,
                    wording.percent(one.confidence, 0),
                    interruption_wording.standing(one),
                )
                for one in found[-limit:]
            ),
        )


def _say_left_out(count: int, noun: str) -> None:
    if count > 0:
        output.say(f"({wording.counted(count, f'earlier {noun}')} not shown; raise --limit.)")
