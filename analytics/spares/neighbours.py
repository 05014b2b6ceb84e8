"""How outages cluster within a domain, where they use up its standby trays together."""

import numpy as np
import pandas as pd
from scipy import special

from fleetgauge.analytics.spares.cover import Losses, slices_lost
from fleetgauge.analytics.spares.history import NO_ID, History, columns, lengths, steps
from fleetgauge.analytics.spares.process import Process
from fleetgauge.warehouse.workspace.catalogues import Platform

_CHANCE = 0.05
_UNSEEN_SHORTFALLS = 3
"""The rule of three: a history may have been spared so many by luck."""


def domain_clustering(history: History) -> tuple[float, float]:
    """How much likelier than chance two nodes of one domain are to be down together, less 1.

    It is 0 unless chance can't explain it. Also returns the share of pairs that share a domain.
    """
    outages, installed = (f[f["domain"] != NO_ID] for f in (history.outages, history.installed))
    outages = outages[lengths(outages) > 0].assign(nodes=1)
    if installed["domain"].nunique() < 2 or len(outages) < 2:
        return 0.0, 0.0
    apart = history.days + 1
    (near, _), (every, _) = _pairs(installed, apart), _pairs(installed, 0)
    (near_down, near_meetings), (down, meetings) = _pairs(outages, apart), _pairs(outages, 0)
    if not near or not near_down:
        return 0.0, 0.0
    by_chance, seen = near / every, min(near_down / down, 0.99)
    if seen <= by_chance or special.bdtrc(near_meetings - 1, meetings, by_chance) > _CHANCE:
        return 0.0, by_chance
    return (seen / by_chance - 1) / (1 - seen), by_chance


def _pairs(spans: pd.DataFrame, days_between_domains: float) -> tuple[float, int]:
    """The days that pairs of nodes spent in these spans together, and how many pairs met."""
    start, end, nodes, domain = columns(spans, "start", "end", "nodes", "domain")
    start, end = (time + domain * days_between_domains for time in (start, end))
    times, counts = steps(start, end, nodes)
    met = np.arange(len(start)) - np.searchsorted(np.sort(end), np.sort(start), side="right")
    return float((counts * (counts - 1) / 2)[:-1] @ np.diff(times)), int(met.clip(0).sum())


def matched_to_shortfalls(
    clustering: float, history: History, trays: Process, platform: Platform
) -> float:
    """Moved until domains lack slices as often as the history's did, if they are this platform's.

    Pairs understate faults that take three or four trays at once, and overstate one that takes ten.
    """
    domains = history.of_domains()
    size = platform.domain_gpus // platform.tray_gpus
    placed = history.installed[history.installed["domain"] != NO_ID]
    if round(float(lengths(placed) @ placed["nodes"]) / domains.exposure()) != size:
        return clustering
    outages = history.outages
    start, end, domain = columns(outages[outages["domain"] != NO_ID], "start", "end", "domain")
    times, down = steps(*(time + domain * (history.days + 1) for time in (start, end)))
    seen = slices_lost(down[:-1].clip(0, size), platform) @ np.diff(times) / domains.exposure()
    known = trays.known_exactly()

    def lost_with(tried: float) -> float:
        losses = Losses.of_domains(known, tried, platform, 1)
        return float(losses.weights @ losses.mean)

    plausible = seen + _UNSEEN_SHORTFALLS * trays.repair_days / domains.exposure()
    if lost_with(clustering) > plausible:
        lower = clustering / 1.1 ** np.arange(1, 80)
        return float(next((tried for tried in lower if lost_with(tried) <= plausible), lower[-1]))
    best, most = clustering, 0.0
    for tried in clustering * 1.1 ** np.arange(40):
        if (lost := lost_with(tried)) <= most:
            break
        best, most = float(tried), lost
        if lost >= seen:
            break
    return best
