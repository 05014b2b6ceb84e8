from dataclasses import asdict
from datetime import UTC, date, datetime
from typing import Annotated

import typer

from fleetgauge.analytics import Scope
from fleetgauge.app.cli import options, output
from fleetgauge.app.cli.commands.spares import _planning as planning
from fleetgauge.warehouse import Workspace


def order(
    active_gpus: planning.ActiveOption = None,
    job_gpus: planning.JobsOption = None,
    platform: planning.PlatformOption = None,
    target: planning.TargetOption = None,
    start: Annotated[
        date | None,
        typer.Option(
            metavar="DATE", parser=options.parse_day, help="The first day; today by default."
        ),
    ] = None,
    horizon_days: Annotated[int, typer.Option(metavar="DAYS", help="How far to plan.")] = 365,
    lead_days: Annotated[
        int, typer.Option(metavar="DAYS", help="From an order until its racks are in service.")
    ] = 90,
    growth: Annotated[
        float, typer.Option(metavar="SHARE", help="How much the jobs grow in a year, as 0.5.")
    ] = 0,
    spares_on_hand: Annotated[
        int, typer.Option(metavar="RACKS", help="Racks beyond those that the jobs fill now.")
    ] = 0,
    slice_gpus: planning.SliceOption = None,
    building_gpus: planning.BuildingOption = None,
    mtbi: planning.MtbiOption = None,
    repair_hours: planning.RepairOption = None,
    domain_faults_per_year: planning.DomainFaultsOption = None,
    domain_repair_hours: planning.DomainRepairOption = None,
    independent: planning.IndependentOption = False,
    from_day: options.From = None,
    to_day: options.To = None,
    cluster: planning.ClusterOption = None,
    workspace: options.Workspace = options.DEFAULT_WORKSPACE,
    as_json: options.Json = False,
) -> None:
    """Find how many racks to order, and by when.

    Example: fleetgauge spares order --job-gpus 16384 --job-gpus 8192 --growth 0.5
    """
    from fleetgauge.analytics import spares
    from fleetgauge.app.topics.spares import order as topic

    folder, scope = Workspace(workspace), Scope(from_day, to_day, cluster)
    start = start or datetime.now(UTC).date()
    outlook = spares.Outlook(start, horizon_days, lead_days, growth, spares_on_hand)
    stated = spares.Assumptions(
        mtbi, repair_hours, domain_faults_per_year, domain_repair_hours, independent
    )
    hardware = spares.with_slice(spares.find_platform(folder, platform), slice_gpus)
    demand = spares.Demand(planning.job_sizes(active_gpus, job_gpus), hardware, building_gpus)
    with planning.history_if_any(folder, cluster) as warehouse:
        model = spares.platform_model(warehouse, hardware, scope).assuming(stated)
        ageing = spares.load_ageing(warehouse, start, scope, hardware.platform, model.measured)
    found = spares.plan_orders(demand, model, outlook, target=target, ageing=ageing)
    document = asdict(found) | {"simulated": found.basis.simulated}
    output.answer(topic.blocks(found), document, as_json=as_json, simulated=found.basis.simulated)
