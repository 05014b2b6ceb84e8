"""Each module here is a topic: a subcommand of its own name, and `summary(warehouse, scope)`."""

import typer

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
from fleetgauge.app.performance_topics import Summary, find_topics
from fleetgauge.warehouse import Warehouse


def performance(
    context: typer.Context,
    from_day: FromOption = None,
    to_day: ToOption = None,
    cluster: ClusterOption = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    as_json: JsonOption = False,
) -> None:
    """Find what is slow, rather than broken. With no topic, a line on each.

    Example: fleetgauge performance stragglers
    """
    if context.invoked_subcommand:
        _refuse_options_before_the_topic(context)
        return
    with answering(workspace, cluster) as warehouse:
        found = summaries(warehouse, Scope(from_day, to_day, cluster))
    if as_json:
        output.print_json({topic: each.figures for topic, each in found.items()})
        return
    for topic, each in found.items():
        output.say(f"{topic:<12}{each.line}")
    output.say()
    output.say("For the evidence: fleetgauge performance TOPIC")


def summaries(warehouse: Warehouse, scope: Scope) -> dict[str, Summary]:
    return {name: topic.summary(warehouse, scope) for name, topic in find_topics(__name__).items()}


def _refuse_options_before_the_topic(context: typer.Context) -> None:
    """The topic would not see them, and would answer another question."""
    for option in context.command.params:
        source = context.get_parameter_source(option.name or "")
        if source and source.name == "COMMANDLINE":
            context.fail(f"Put {option.opts[0]} after `{context.invoked_subcommand}`.")
