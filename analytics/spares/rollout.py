"""What a measured firmware would do to the rate that a plan rests on."""

from fleetgauge.analytics import firmware
from fleetgauge.analytics.scope import Scope
from fleetgauge.analytics.spares.fault_model import FaultModel
from fleetgauge.analytics.spares.loading import load_version_shares
from fleetgauge.analytics.spares.plans import Rollout
from fleetgauge.warehouse import FleetgaugeError, Warehouse


def measure_rollout(
    warehouse: Warehouse | None, subject: firmware.Subject, model: FaultModel, scope: Scope
) -> Rollout:
    """The ratio of `firmware compare`, less the gain that the plan's history already holds."""
    if warehouse is None:
        raise FleetgaugeError("There is no firmware on record; ingest a firmware table.")
    found = firmware.rate_ratio(warehouse, subject, scope)
    name = f"{subject.name} {subject.candidate}"
    if not (found.rate_ratio and found.high) or found.low is None:
        raise FleetgaugeError(
            f"Too few incidents came while {name} ran beside {subject.baseline} to measure it; "
            "assume a ratio with --firmware-rate-ratio."
        )
    note = (
        f"{name} has {found.rate_ratio:.2f} times the incidents of {subject.baseline} (95%: "
        f"{found.low:.2f} to {found.high:.2f}), and node outages are taken to follow."
    )
    done, eligible = 0.0, 1.0
    if model.history:
        done, eligible = load_version_shares(warehouse, scope, model.history.platform, subject)
        note += f" It can go to {eligible:.0%} of the plan's history, and ran in {done:.0%}."

    def factor(ratio: float) -> float:
        return (1 + eligible * (ratio - 1)) / (1 + done * (ratio - 1))

    return Rollout(name, factor(found.rate_ratio), factor(found.high), note)
