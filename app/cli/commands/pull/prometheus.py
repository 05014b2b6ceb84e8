from datetime import datetime
from typing import Annotated

import typer

from fleetgauge.app.cli import options, output
from fleetgauge.app.cli.commands.ingest import report_and_build
from fleetgauge.app.cli.options import option
from fleetgauge.warehouse import Workspace


def prometheus(
    url: Annotated[str, typer.Argument(metavar="URL", help="The server's address.")],
    since: Annotated[
        datetime | None,
        option(
            "DATE",
            "A day or time in UTC. By default, where the last pull ended, else a day ago.",
            "--from",
            parser=options.parse_time,
        ),
    ] = None,
    until: Annotated[
        datetime | None, option("DATE", "The end, excluded.", "--to", parser=options.parse_time)
    ] = None,
    selectors: Annotated[
        list[str] | None,
        option("SELECTOR", "Which series. By default, DCGM and InfiniBand.", "--match"),
    ] = None,
    cluster: Annotated[
        str | None, option("NAME", "The cluster of the samples.", "--cluster")
    ] = None,
    no_build: options.NoBuild = False,
    workspace: options.Workspace = options.DEFAULT_WORKSPACE,
    as_json: options.Json = False,
) -> None:
    """Fetch new raw samples, and build. A token is read from FLEETGAUGE_PROMETHEUS_TOKEN.

    Example: fleetgauge pull prometheus http://prometheus:9090 --from 2026-03-01
    """
    from fleetgauge.ingest.pull.prometheus import pull_prometheus

    with output.showing_progress() as progress:
        pull = pull_prometheus(
            Workspace(workspace),
            url,
            since=since,
            until=until,
            selectors=selectors or (),
            cluster=cluster,
            progress=progress,
        )
    if pull.newest_at is None and not pull.outcomes:
        output.warn("The server has no such samples in that period; check --from and --match.")
    elif not pull.outcomes:
        output.tell(f"Nothing is new. The newest sample is of {pull.newest_at:%Y-%m-%d %H:%M} UTC.")
    report_and_build(pull.outcomes, workspace, as_json=as_json, no_build=no_build)
