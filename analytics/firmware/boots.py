"""Upgrades that a fault followed at once. They are no part of the rate in service."""

import numpy as np

from fleetgauge.analytics.firmware.likeness import Likeness
from fleetgauge.analytics.firmware.records import Records
from fleetgauge.analytics.firmware.results import Boots, Concern
from fleetgauge.analytics.firmware.sequence import Evidence
from fleetgauge.analytics.firmware.timeline import NEVER, Marks, pick
from fleetgauge.analytics.firmware.upgrades import Upgrades

BOOT_MARGIN = 0.05
# With no other upgrade to compare with, up to this share may fail from the reboot alone.
_MOST_OF_ANY_REBOOT = 0.1


def judge_boots(
    records: Records, upgrades: Upgrades, likeness: Likeness, usual: float | None, margin: float
) -> Boots:
    """Rolling back takes a reboot too, so it is advised only where the release is to blame."""
    nodes, faults, tried = records.nodes, records.faults, upgrades.attempts
    tried = tried.where(
        ~likeness.episodes.holds(tried.node, tried.start)
        & (tried.start < nodes.observed_to[tried.node])
    )
    if not len(tried.node):
        return Boots(0, 0, usual_share=usual)
    # An outage that mostly hit nodes which weren't being upgraded is a coincidence.
    is_inside = tried.cover.holds(faults.node, faults.start)
    inside = np.bincount(faults.incident, is_inside * 2.0 - 1)[faults.incident]
    blamed = faults.where(is_inside & ~faults.is_external & (~faults.is_shared | (inside > 0)))
    first = Marks(blamed.node, blamed.start).since(tried.node, tried.start + 1)
    has_failed = pick(blamed.start, first, NEVER) <= tried.end
    count, failed = len(tried.node), int(has_failed.sum())

    others = faults.where(faults.is_own & ~likeness.episodes.holds(faults.node, faults.start))
    others = others.where(~tried.cover.holds(others.node, others.start))
    watched = np.maximum(nodes.observed_to - nodes.history_from, 0).sum()
    per_s = (others.start >= nodes.history_from[others.node]).sum() / max(watched, 1)
    ended = np.minimum(tried.end, nodes.observed_to[tried.node])
    by_chance = float(np.mean(-np.expm1(-per_s * (ended - tried.start))))

    # Nodes that fail in one incident or one rack are not independent trials.
    together = np.bincount(blamed.incident[first[has_failed]])
    by_rack = np.bincount(nodes.rack[tried.node], has_failed - failed / count)
    dispersion = max(1, (together**2).sum() / max(failed, 1), (by_rack**2).sum() / max(failed, 1))
    evidence = Evidence(*np.array([[failed], [count - failed], [0.5]]))
    odds = np.append(*evidence.times(1 / dispersion).limits())
    share, low, high = (
        float(max(each - by_chance, 0) / max(1 - by_chance, 1e-9))
        for each in (failed / count, *(1 - 1 / (1 + odds)))
    )
    new = upgrades.spans.is_candidate & (upgrades.spans.changed_from < NEVER)
    is_timed = bool(
        2 * (upgrades.spans.is_sighted | upgrades.spans.is_dated)[new].sum() <= new.sum()
    )
    concern: Concern = "none"
    if share > (usual or 0) + margin:
        is_sure = is_timed and low > (_MOST_OF_ANY_REBOOT if usual is None else usual) + margin
        concern = "roll_back" if is_sure else "hold"
    return Boots(count, failed, share, low, high, usual, is_timed, concern)
