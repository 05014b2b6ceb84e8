"""Whether faults come back more often on the candidate, which a count of episodes can't show."""

import numpy as np

from fleetgauge.analytics.firmware.likeness import Likeness
from fleetgauge.analytics.firmware.pooled import pooled_ratio
from fleetgauge.analytics.firmware.records import Records
from fleetgauge.analytics.firmware.results import Concern, Repeats
from fleetgauge.analytics.firmware.timeline import DAY, HOUR, NEVER, Marks, codes, pick
from fleetgauge.analytics.firmware.upgrades import Upgrades

_PERIOD_S = 14 * DAY
_FEWEST_ON_BASELINE = 0.1
# Other things change over time too, so only a rise this large is blamed on the release.
_GROSS_RISE = 1.5
_SUSPECT_Z = 1.645


def judge_repeats(
    records: Records, upgrades: Upgrades, likeness: Likeness, ratio: float, margin: float
) -> Repeats:
    """A fault is the candidate's if its episode began on it, or if the node came back on it.

    `ratio` is that of episodes. More repeats matter only if all faults together pass the margin.
    """
    nodes, own = records.nodes, records.faults.where(~records.faults.is_shared)
    own = own.where(own.start >= nodes.history_from[own.node])
    next_at = pick(own.start, Marks(own.node, own.start).since(own.node, own.start + 1), NEVER)
    began = likeness.episodes.began(own.node, own.start)
    is_repeated = (next_at < NEVER) & (likeness.episodes.began(own.node, next_at) == began)
    side = upgrades.side(own.node, began)
    is_candidate = (side == 1) | (upgrades.side(own.node, own.end + HOUR) == 1)
    is_candidate |= upgrades.attempts.cover.holds(own.node, began)
    is_baseline = (side == 0) & ~upgrades.is_put_back(own.node, began, is_candidate)
    is_baseline &= ~is_candidate

    since = own.start - nodes.rollout_at[own.node]
    is_candidate &= since >= 0
    against_history = bool(
        (is_baseline & (since >= 0)).sum() < _FEWEST_ON_BASELINE * is_candidate.sum()
    )
    kept = (own.end < nodes.observed_to[own.node]) & (is_candidate | is_baseline)
    kept &= against_history | (since >= 0)
    period = since * 0 if against_history else np.maximum(since, 0) // _PERIOD_S
    columns = nodes.group[own.node], period, likeness.level(own.node, began), began < own.start
    stratum = codes(*(column[kept] for column in columns))
    found, z = pooled_ratio(
        stratum, own.node[kept], is_candidate[kept], np.ones(len(stratum)), is_repeated[kept] * 1.0
    )
    concern: Concern = "none"
    if z > _SUSPECT_Z:
        # An episode has 1 / (1 - chance) faults.
        chance = found.candidate_events / (found.candidate_gpu_hours + 1)
        usual = chance / found.rate_ratio if found.rate_ratio else 0
        if ratio * (1 - usual) / (1 - chance) > 1 + margin:
            is_sure = (found.low or 0) > (_GROSS_RISE if against_history else 1)
            concern = "roll_back" if is_sure else "hold"
    return Repeats(
        round(found.baseline_gpu_hours),
        round(found.baseline_events),
        round(found.candidate_gpu_hours),
        round(found.candidate_events),
        *(found.rate_ratio, found.low, found.high),
        against_history,
        concern,
    )
