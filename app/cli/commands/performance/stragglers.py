from dataclasses import asdict
from typing import Annotated

import typer

from fleetgauge.analytics import Scope
from fleetgauge.analytics.performance import stragglers as analysis
from fleetgauge.analytics.performance.job_pace import JobPace, job_pace
from fleetgauge.analytics.scope import is_simulated, require_platform
from fleetgauge.app.cli import output
from fleetgauge.app.cli.opening import answering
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
from fleetgauge.app.wording import straggler as straggler_wording
from fleetgauge.warehouse import Warehouse


def stragglers(
    jobs: Annotated[
        int, typer.Option(metavar="N", min=0, max=10**9, help="How many of the slow jobs to list.")
    ] = straggler_wording.MOST_JOBS,
    from_day: FromOption = None,
    to_day: ToOption = None,
    cluster: ClusterOption = None,
    platform: PlatformOption = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    as_json: JsonOption = False,
) -> None:
    """Name the nodes that slow jobs share, and list the jobs that ran slow.

    Example: fleetgauge performance stragglers --jobs 50
    """
    scope = Scope(from_day, to_day, cluster, platform)
    with answering(workspace, cluster) as warehouse:
        require_platform(warehouse, scope)
        found, pace = analysis.stragglers(warehouse, scope), job_pace(warehouse, scope, jobs)
        simulated = is_simulated(warehouse, cluster)
    if as_json:
        output.print_json(_figures(found, pace) | {"simulated": simulated})
    else:
        _print_stragglers(found, pace)
        _print_jobs(pace)
    for sentence in straggler_wording.caveats(found, pace):
        output.warn(sentence)


def summary(warehouse: Warehouse, scope: Scope) -> Summary:
    found, pace = analysis.stragglers(warehouse, scope), job_pace(warehouse, scope, most_jobs=0)
    figures = _figures(found, pace)
    del figures["slow_jobs"]
    return Summary(straggler_wording.answer(found, pace), figures)


def _figures(found: tuple[analysis.Straggler, ...], pace: JobPace) -> dict[str, object]:
    attempts = asdict(pace)
    slow_jobs = attempts.pop("slow_jobs")
    return {"stragglers": list(map(asdict, found)), "attempts": attempts, "slow_jobs": slow_jobs}


def _print_stragglers(found: tuple[analysis.Straggler, ...], pace: JobPace) -> None:
    output.say(straggler_wording.answer(found, pace), "bold")
    if found:
        output.say()
        output.print_table(straggler_wording.HEADER, straggler_wording.rows(found))
    for each in found:
        if each.is_open and not each.node:
            output.say()
            output.say(straggler_wording.inseparable(each))
            for line in each.next_tests:
                output.say(f"  {line}")
    if any(each.is_open and each.node for each in found):
        output.say()
        output.say("To keep jobs off them: fleetgauge actions")


def _print_jobs(pace: JobPace) -> None:
    if pace.compared:
        output.say()
        output.say(straggler_wording.jobs_answer(pace), "bold")
    if pace.slow_jobs:
        output.say()
        output.print_table(straggler_wording.JOB_HEADER, straggler_wording.job_rows(pace.slow_jobs))
