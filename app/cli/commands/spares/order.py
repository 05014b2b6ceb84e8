from dataclasses import asdict
from datetime import UTC, date, datetime
from typing import Annotated

from fleetgauge.app.cli import options
from fleetgauge.app.cli.commands.spares import _planning as planning
from fleetgauge.app.cli.options import option
from fleetgauge.warehouse import Workspace


def order(
    assumed: planning.Assumed,
    request: planning.HistoryRequest,
    active_gpus: planning.ActiveOption = None,
    job_gpus: planning.JobsOption = None,
    platform: planning.PlatformOption = None,
    target: planning.TargetOption = None,
    start: Annotated[
        date | None, option("DATE", "The first day; today by default.", parser=options.parse_day)
    ] = None,
    horizon_days: Annotated[int, option("DAYS", "How far to plan.")] = 365,
    lead_days: Annotated[int, option("DAYS", "From an order until its racks are in service.")] = 90,
    growth: Annotated[float, option("SHARE", "How much the jobs grow in a year, as 0.5.")] = 0,
    spares_on_hand: Annotated[
        int, option("RACKS", "Racks beyond those that the jobs fill now.")
    ] = 0,
    slice_gpus: planning.SliceOption = None,
    building_gpus: planning.BuildingOption = None,
) -> None:
    """Find how many racks to order, and by when.

    Example: fleetgauge spares order --job-gpus 16384 --job-gpus 8192 --growth 0.5
    """
    from fleetgauge.analytics import spares
    from fleetgauge.app.topics.spares import order as topic

    folder, scope = Workspace(request.workspace), request.scope
    start = start or datetime.now(UTC).date()
    outlook = spares.Outlook(start, horizon_days, lead_days, growth, spares_on_hand)
    stated = spares.Assumptions(**asdict(assumed))
    hardware = spares.with_slice(spares.find_platform(folder, platform), slice_gpus)
    demand = spares.Demand(planning.job_sizes(active_gpus, job_gpus), hardware, building_gpus)
    with request.open_if_any() as warehouse:
        model = spares.platform_model(warehouse, hardware, scope).assuming(stated)
        ageing = spares.load_ageing(warehouse, start, scope, hardware.platform, model.measured)
    found = spares.plan_orders(demand, model, outlook, target=target, ageing=ageing)
    document = asdict(found) | {"simulated": found.basis.simulated}
    request.answer(topic.blocks(found), document, simulated=found.basis.simulated)
