"""Each module here is a subcommand. Without one, the group sums up every topic."""

import typer

from fleetgauge.analytics import Scope
from fleetgauge.app.cli import options, output
from fleetgauge.app.cli.opening import answering
from fleetgauge.app.document.blocks import Facts, Paragraph


def performance(
    context: typer.Context,
    from_day: options.From = None,
    to_day: options.To = None,
    cluster: options.Cluster = None,
    workspace: options.Workspace = options.DEFAULT_WORKSPACE,
    as_json: options.Json = False,
) -> None:
    """Find what is slow, rather than broken. With no topic, a line on each.

    Example: fleetgauge performance stragglers
    """
    if context.invoked_subcommand:
        _refuse_options_before_the_topic(context)
        return
    from fleetgauge.app.topics.performance import checks, network, power, stragglers, throughput

    lines, figures = {}, {}
    with answering(workspace, cluster) as warehouse:
        for topic in (stragglers, throughput, checks, power, network):
            name = topic.__name__.rpartition(".")[2]
            lines[name], figures[name] = topic.summary(warehouse, Scope(from_day, to_day, cluster))
    more = Paragraph("For the evidence: fleetgauge performance TOPIC")
    output.answer([Facts.of(lines), more], figures, as_json=as_json)


def _refuse_options_before_the_topic(context: typer.Context) -> None:
    """The topic would not see them, and would answer another question."""
    for option in context.command.params:
        source = context.get_parameter_source(option.name or "")
        if source and source.name == "COMMANDLINE":
            context.fail(f"Put {option.opts[0]} after `{context.invoked_subcommand}`.")
