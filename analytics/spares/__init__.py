"""How many spare racks, nodes and parts to hold. Importing this loads scipy."""

from fleetgauge.analytics.spares.ageing import Ageing, load_ageing
from fleetgauge.analytics.spares.backtesting import Backtest, backtest
from fleetgauge.analytics.spares.curve import Economics
from fleetgauge.analytics.spares.evidence import find_platform, fleet_model, platform_model
from fleetgauge.analytics.spares.fault_model import (
    Assumptions,
    Basis,
    FaultModel,
    default_model,
)
from fleetgauge.analytics.spares.fitting import fit_fleet, fit_platform
from fleetgauge.analytics.spares.history import History
from fleetgauge.analytics.spares.loading import load_history
from fleetgauge.analytics.spares.orders import OrderPlan, Outlook, plan_orders
from fleetgauge.analytics.spares.parts.stock import plan_stock
from fleetgauge.analytics.spares.plans import (
    Changes,
    FleetPlan,
    Plan,
    RackPlan,
    Rollout,
    plan_fleet,
    plan_racks,
    with_slice,
)
from fleetgauge.analytics.spares.pools import Demand
from fleetgauge.analytics.spares.regime import Finding
from fleetgauge.analytics.spares.rollout import measure_rollout

__all__ = [
    "Ageing",
    "Assumptions",
    "Backtest",
    "Basis",
    "Changes",
    "Demand",
    "Economics",
    "FaultModel",
    "Finding",
    "FleetPlan",
    "History",
    "OrderPlan",
    "Outlook",
    "Plan",
    "RackPlan",
    "Rollout",
    "backtest",
    "default_model",
    "find_platform",
    "fit_fleet",
    "fit_platform",
    "fleet_model",
    "load_ageing",
    "load_history",
    "measure_rollout",
    "plan_fleet",
    "plan_orders",
    "plan_racks",
    "plan_stock",
    "platform_model",
    "with_slice",
]
