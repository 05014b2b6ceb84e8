from typing import Annotated

from fleetgauge.analytics.performance import stragglers as analysis
from fleetgauge.analytics.performance.job_pace import job_pace
from fleetgauge.analytics.scope import is_simulated, require_platform
from fleetgauge.app.cli.options import option
from fleetgauge.app.cli.request import PlatformRequest


def stragglers(
    request: PlatformRequest,
    jobs: Annotated[int, option("N", "How many of the slow jobs to list.", min=0, max=10**9)] = 10,
) -> None:
    """Name the nodes that slow jobs share, and list the jobs that ran slow.

    Example: fleetgauge performance stragglers --jobs 50
    """
    from fleetgauge.app.topics.performance.stragglers import blocks, figures

    scope = request.scope
    with request.answering() as warehouse:
        require_platform(warehouse, scope)
        found, pace = analysis.stragglers(warehouse, scope), job_pace(warehouse, scope, jobs)
        more = {"slow_jobs": pace.slow_jobs, "simulated": is_simulated(warehouse, request.cluster)}
    request.answer(blocks(found, pace), {**figures(found, pace), **more})
