from dataclasses import asdict

from fleetgauge.analytics import Scope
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
from fleetgauge.app.wording import facility as facility_wording
from fleetgauge.app.wording import power as power_wording
from fleetgauge.warehouse import Warehouse

_MOST_ROWS = 10


def power(
    from_day: FromOption = None,
    to_day: ToOption = None,
    cluster: ClusterOption = None,
    platform: PlatformOption = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    as_json: JsonOption = False,
) -> None:
    """Show throttling, swings of load, leaks and supply faults, and failures by cooling.

    Example: fleetgauge performance power --from 2026-03-01
    """
    from fleetgauge.analytics.performance.power import power_and_cooling

    with answering(workspace, cluster) as warehouse:
        found = power_and_cooling(warehouse, Scope(from_day, to_day, cluster, platform))
    sections = facility_wording.sections(found)
    if as_json:
        output.print_json(asdict(found))
    else:
        for position, section in enumerate(sections):
            if position:
                output.say()
            _print_section(section)
    for sentence in (warning for section in sections for warning in section.warnings):
        output.warn(sentence)


def summary(warehouse: Warehouse, scope: Scope) -> Summary:
    from fleetgauge.analytics.performance.power import power_and_cooling

    found = power_and_cooling(warehouse, scope)
    throttling = found.throttling
    figures: dict[str, object] = {
        "gpus_read": throttling.gpus_read,
        "abnormal_nodes": throttling.abnormal_nodes if throttling.gpus_judged else None,
        "throttled_now": [asdict(each) for each in found.throttled_now],
        "slowdown_gpu_hours": throttling.slowdown_gpu_hours,
        "largest_swing_w": found.swings[0].swing_w if found.swings else None,
        "events": {each.kind: each.events for each in found.events.by_kind},
    }
    return Summary(power_wording.answer(found), figures)


def _print_section(section: power_wording.Section) -> None:
    output.say(section.answer, "bold")
    for table in (table for table in section.tables if table.rows):
        output.say()
        output.print_table(table.header, table.rows[:_MOST_ROWS])
        if len(table.rows) > _MOST_ROWS:
            output.say(f"The first {_MOST_ROWS} rows; --json has more.")
    if section.notes:
        output.say()
    for note in section.notes:
        output.say(note)
