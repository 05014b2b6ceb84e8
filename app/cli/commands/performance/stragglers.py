from typing import Annotated

import typer

from fleetgauge.analytics import Scope
from fleetgauge.analytics.performance import stragglers as analysis
from fleetgauge.analytics.performance.job_pace import job_pace
from fleetgauge.analytics.scope import is_simulated, require_platform
from fleetgauge.app.cli import options, output
from fleetgauge.app.cli.opening import answering


def stragglers(
    jobs: Annotated[
        int, typer.Option(metavar="N", min=0, max=10**9, help="How many of the slow jobs to list.")
    ] = 10,
    from_day: options.From = None,
    to_day: options.To = None,
    cluster: options.Cluster = None,
    platform: options.Platform = None,
    workspace: options.Workspace = options.DEFAULT_WORKSPACE,
    as_json: options.Json = False,
) -> None:
    """Name the nodes that slow jobs share, and list the jobs that ran slow.

    Example: fleetgauge performance stragglers --jobs 50
    """
    from fleetgauge.app.topics.performance.stragglers import blocks, figures

    scope = Scope(from_day, to_day, cluster, platform)
    with answering(workspace, cluster) as warehouse:
        require_platform(warehouse, scope)
        found, pace = analysis.stragglers(warehouse, scope), job_pace(warehouse, scope, jobs)
        more = {"slow_jobs": pace.slow_jobs, "simulated": is_simulated(warehouse, cluster)}
    output.answer(blocks(found, pace), {**figures(found, pace), **more}, as_json=as_json)
