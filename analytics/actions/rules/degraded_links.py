"""A node, or a rack's cable cartridge or switch tray, with NVLinks that have been bad lately."""

from collections.abc import Iterator
from typing import Any

from fleetgauge.analytics.actions.action import FABRIC_CLASSES, GAIN_DAYS, Proposal
from fleetgauge.analytics.hardware.links import SHARED_PARTS
from fleetgauge.warehouse import Warehouse

_HINTS = {
    "link": "suspect its connector",
    "gpu": "suspect the GPU",
    "tray": "suspect the tray or baseboard",
    "switch port": "suspect the switch port",
}


def propose(warehouse: Warehouse, cluster: str | None) -> Iterator[Proposal]:
    """The gain is what the links' faults have cost so far. Nothing measures what is yet to come."""
    parameters = [GAIN_DAYS, list(SHARED_PARTS), list(FABRIC_CLASSES), cluster]
    for row in warehouse.rows("from degraded_parts(?, ?, ?, ?)", parameters):
        links = "a degraded NVLink" if row["links"] == 1 else f"{row['links']} degraded NVLinks"
        days = (row["as_of"] - row["first_bad_day"]).days + 1
        gain = row["gpu_hours_lost"] and row["gpu_hours_lost"] / days * GAIN_DAYS
        if row["is_shared"]:
            reason = f"{links} on {len(row['nodes'])} nodes of one rack; suspect the {row['part']}"
            yield Proposal(
                row["cluster"],
                row["place"],
                "drain" if gain else "inspect",
                reason,
                (*_evidence(row, links),),
                gain_gpu_hours=gain or None,
                component=row["part"],
                nodes=tuple(row["rack_nodes"] or row["nodes"]),
                seen_at=row["seen_at"],
            )
        else:
            yield Proposal(
                row["cluster"],
                row["target"],
                "drain",
                f"{links}; {_HINTS[row['part']]}",
                (*_evidence(row, links),),
                gain_gpu_hours=gain or None,
                seen_at=row["seen_at"],
                is_gain_partial=True,
            )


def _evidence(row: dict[str, Any], links: str) -> Iterator[str]:
    where = f"On {', '.join(row['nodes'])}" if row["is_shared"] else row["place"]
    yield (
        f"{where}: {links}, bad on as many as {row['bad_days']} days, the last on "
        f"{row['last_bad_day']}"
    )
    if row["faults"]:
        yield f"NVLink faults since {row['first_bad_day']}: {row['faults']:,}"
