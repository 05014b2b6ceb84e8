"""How far a rollout has come, who was rolled back, and whether it is over."""

import numpy as np

from fleetgauge.analytics.firmware.records import Records
from fleetgauge.analytics.firmware.results import Reach, Stage
from fleetgauge.analytics.firmware.timeline import DAY, NEVER, Marks
from fleetgauge.analytics.firmware.upgrades import Upgrades

# A few nodes always miss an upgrade. They don't keep it open once it has stood still for a week.
_STRAGGLERS = 0.02
_STILL_S = 7 * DAY


def find_reach(records: Records, upgrades: Upgrades) -> Reach:
    nodes, spans, faults = records.nodes, upgrades.spans, records.faults
    had_it, on_candidate, on_baseline = np.zeros((3, len(nodes.group)), bool)
    had_it[spans.node[spans.is_candidate]] = True
    on_candidate[spans.node[spans.is_candidate & (spans.end == NEVER)]] = True
    on_baseline[spans.node[~spans.is_candidate & (spans.end == NEVER)]] = True
    is_up = ~nodes.is_retired
    is_up[faults.node[faults.end == NEVER]] = False
    is_waiting = on_baseline & is_up & (upgrades.assigned_at == NEVER)
    is_waiting &= np.isin(nodes.platform, nodes.platform[had_it])
    upgraded, running, waiting = (int(x.sum()) for x in (had_it, on_candidate & is_up, is_waiting))

    changed_at = np.append(spans.start, spans.end)
    latest = changed_at[changed_at < NEVER].max(initial=0)
    is_still = nodes.observed_to.max(initial=0) - latest >= _STILL_S
    few = _STRAGGLERS * upgraded * is_still
    stage: Stage = "running"
    if upgraded and running <= few and not (on_candidate & ~is_up).sum() > upgraded / 2:
        stage = "withdrawn" if 2 * (had_it & on_baseline).sum() >= upgraded else "superseded"
    elif upgraded and waiting <= few:
        stage = "finished"

    back = upgrades.rolled_back
    began = np.minimum(back.changed_from, back.start)
    had_fault = Marks(faults.node, faults.start).count(back.node, began, back.end) > 0
    rolled_back, after_fault = (len(np.unique(each)) for each in (back.node, back.node[had_fault]))
    return Reach(
        stage,
        upgraded,
        int((on_candidate & ~nodes.is_retired).sum()),
        waiting,
        rolled_back,
        after_fault,
    )
