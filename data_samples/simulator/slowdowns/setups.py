"""What a job's software, size and placement do to its steps."""

from collections.abc import Iterator
from math import log2
from typing import TYPE_CHECKING

from fleetgauge.data_samples.simulator.history import Attempt, History
from fleetgauge.data_samples.simulator.pace import Slowdown
from fleetgauge.data_samples.simulator.workload import Run

if TYPE_CHECKING:
    from fleetgauge.data_samples.simulator.records import Records

OLD_SOFTWARE, NEW_SOFTWARE = "stack-25.09", "stack-25.11"
# Each is a speed per GPU, as a share of that without it.
NEW_SOFTWARE_SPEED = 0.95
SPREAD_SPEED = 0.96
SPEED_PER_DOUBLING = 0.97
# Users move to the new software between these shares of the simulated days.
ADOPTION = (0.25, 0.75)


def slowdowns(records: "Records") -> Iterator[Slowdown]:
    """The runs with long logs have no like runs, and keep the pace that the truth gives."""
    history, software = records.history, draw_software(records)
    for attempt in (each for each in history.attempts if not each.submission.run.is_logged):
        speeds = {
            "software": NEW_SOFTWARE_SPEED
            if software[attempt.submission.run] == NEW_SOFTWARE
            else 1,
            "spread": SPREAD_SPEED if _is_spread(history, attempt) else 1,
            "scale": SPEED_PER_DOUBLING ** log2(len(attempt.node_ids)),
        }
        yield from (
            Slowdown(cause, 1 / s, attempt=attempt) for cause, s in speeds.items() if s != 1
        )


def draw_software(records: "Records") -> dict[Run, str]:
    """A run keeps the software that it began with."""
    history, rng = records.history, records.stream("software")
    software: dict[Run, str] = {}
    for attempt in history.attempts:
        if (run := attempt.submission.run) not in software:
            has_moved = attempt.started_at > rng.uniform(*ADOPTION) * history.ends_at
            software[run] = NEW_SOFTWARE if has_moved else OLD_SOFTWARE
    return software


def truth() -> dict[str, object]:
    return {
        "software": {
            "baseline": OLD_SOFTWARE,
            "candidate": NEW_SOFTWARE,
            "speed": NEW_SOFTWARE_SPEED,
        },
        "spread_speed": SPREAD_SPEED,
        "speed_per_doubling": SPEED_PER_DOUBLING,
    }


def _is_spread(history: History, attempt: Attempt) -> bool:
    platform = history.cluster.platform
    racks = {node_id // platform.nodes_per_rack for node_id in attempt.node_ids}
    fewest = -(-len(attempt.node_ids) // platform.nodes_per_rack)
    return platform.rack_is_domain and len(racks) > fewest
