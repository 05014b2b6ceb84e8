"""Each module here is a subcommand. Without one, the group sums up every topic."""

import typer

from fleetgauge.app.cli.request import Request
from fleetgauge.app.document.blocks import Facts, Paragraph


def performance(request: Request, context: typer.Context) -> None:
    """Find what is slow, rather than broken. With no topic, a line on each.

    Example: fleetgauge performance stragglers
    """
    if context.invoked_subcommand:
        _refuse_options_before_the_topic(context)
        return
    from fleetgauge.app.topics.performance import checks, network, power, stragglers, throughput

    lines, figures = {}, {}
    with request.answering() as warehouse:
        for topic in (stragglers, throughput, checks, power, network):
            name = topic.__name__.rpartition(".")[2]
            lines[name], figures[name] = topic.summary(warehouse, request.scope)
    more = Paragraph("For the evidence: fleetgauge performance TOPIC")
    request.answer([Facts.of(lines), more], figures)


def _refuse_options_before_the_topic(context: typer.Context) -> None:
    """The topic would not see them, and would answer another question."""
    for option in context.command.params:
        source = context.get_parameter_source(option.name or "")
        if source and source.name == "COMMANDLINE":
            context.fail(f"Put {option.opts[0]} after `{context.invoked_subcommand}`.")
