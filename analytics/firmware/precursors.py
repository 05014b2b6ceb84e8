"""Errors that often come before faults. They are many, so a change in them shows early."""

from datetime import date

import numpy as np
import pyarrow as pa

from fleetgauge.analytics.firmware.pooled import pooled_ratio
from fleetgauge.analytics.firmware.rates import Rates
from fleetgauge.analytics.firmware.results import Ratio
from fleetgauge.analytics.firmware.sequence import ALPHA
from fleetgauge.analytics.firmware.strata import side_by_side
from fleetgauge.analytics.firmware.timeline import DAY
from fleetgauge.warehouse import Warehouse

_EARLIER_DAYS = 28


def compare_precursors(
    warehouse: Warehouse, rates: Rates, nodes_table: str, cluster: str | None
) -> dict[str, Ratio]:
    """Errors per whole day on a version, among nodes that had about as many before the rollout.

    In these ratios `gpu_hours` are node-days. The signals share the 5% between them.
    """
    nodes, spans = rates.records.nodes, rates.upgrades.spans
    first, last = (each[spans.node] for each in side_by_side(rates.records, spans))
    sure_until = np.where(spans.end < last, spans.seen_until, last)
    first_day, end_day = np.maximum(spans.start, first) // DAY + 1, sure_until // DAY
    # A node that is put back for its errors keeps the candidate's side, or that would hide them.
    is_put_back = rates.upgrades.is_put_back(spans.node, spans.start + 1, spans.is_candidate)
    kept = first_day < end_day
    if not kept.any():
        return {}
    columns = {
        "id": spans.node,
        "first_day": first_day,
        "end_day": end_day,
        "is_candidate": spans.is_candidate | is_put_back,
        "peers": rates.likeness.peers[spans.node],
        "unit": rates.strata.unit[spans.node],
        "rollout_day": nodes.rollout_at[spans.node] // DAY,
    }
    since = np.datetime64(int(columns["rollout_day"][kept].min()) - _EARLIER_DAYS, "D").astype(date)
    with warehouse.lent(pa.table(columns).filter(kept)) as stays:
        parameters = [stays, nodes_table, since, cluster]
        cells = warehouse.sql("from precursor_cells(?, ?, ?, ?)", parameters)
    names = ("stratum", "unit", "is_candidate", "node_days", "errors")
    alpha = ALPHA / max(cells["signal"].nunique(), 1)
    found = {}
    for signal, own in cells.groupby("signal"):
        stratum, unit, is_candidate, node_days, errors = (own[name].to_numpy() for name in names)
        found[str(signal)], _ = pooled_ratio(stratum, unit, is_candidate, node_days, errors, alpha)
    return {name: r for name, r in found.items() if r.baseline_events + r.candidate_events}
