from dataclasses import asdict, replace
from typing import Annotated

import typer

from fleetgauge.app.cli.commands.spares import _planning as planning
from fleetgauge.app.cli.options import option
from fleetgauge.warehouse import UsageError, Workspace


def plan(
    assumed: planning.Assumed,
    request: planning.HistoryRequest,
    active_gpus: planning.ActiveOption = None,
    job_gpus: planning.JobsOption = None,
    fleet: Annotated[
        bool, typer.Option("--fleet", help="Plan spare nodes for the ingested fleet as it is.")
    ] = False,
    platform: planning.PlatformOption = None,
    target: planning.TargetOption = None,
    spare_rack_share: Annotated[
        float | None, option("SHARE", "Add this share of racks, as 0.02.")
    ] = None,
    slice_gpus: planning.SliceOption = None,
    building_gpus: planning.BuildingOption = None,
    curve: Annotated[
        bool, typer.Option("--curve", help="Print cover, goodput and cost by number of spares.")
    ] = False,
    firmware_rate_ratio: Annotated[
        float | None, option("RATIO", "What if a firmware multiplied node faults by this?")
    ] = None,
    component: Annotated[
        str | None, option("NAME", "What if its --candidate ran everywhere?")
    ] = None,
    baseline: Annotated[str | None, option("VERSION", "The old one.")] = None,
    candidate: Annotated[str | None, option("VERSION", "The new one.")] = None,
    what_if_slice: Annotated[
        list[int] | None, option("GPUS", "What if the slice were this?")
    ] = None,
    running_goodput: Annotated[
        float | None, option("SHARE", "A job's goodput while it has its GPUs.")
    ] = None,
    price: Annotated[float | None, option("AMOUNT", "The price of a GPU-hour.")] = None,
) -> None:
    """Find the racks to provision, or the nodes to hold spare.

    Example: fleetgauge spares plan --active-gpus 32768 --platform gb300-nvl72 --target 0.99
    """
    from fleetgauge.analytics import firmware, spares
    from fleetgauge.app.topics.spares import plan as topic

    folder, scope = Workspace(request.workspace), request.scope
    stated = spares.Assumptions(**asdict(assumed))
    changes = spares.Changes.of(folder.settings(), firmware_rate_ratio, what_if_slice or ())
    if len({each is None for each in (component, baseline, candidate)}) > 1:
        raise UsageError("Give --component, --baseline and --candidate together.")
    subject = None if component is None else firmware.Subject(component, baseline, candidate)
    economics = spares.Economics.of(folder.settings(), running_goodput, price)
    found: spares.FleetPlan | spares.RackPlan
    if fleet:
        _refuse_beside_fleet(
            active_gpus=active_gpus,
            job_gpus=job_gpus,
            platform=platform,
            spare_rack_share=spare_rack_share,
            slice=slice_gpus,
            building_gpus=building_gpus,
            what_if_slice=what_if_slice,
        )
        with request.open() as opened:
            own = spares.fleet_model(opened, scope)
            rollout = spares.measure_rollout(opened, subject, own.model, scope) if subject else None
        found = spares.plan_fleet(
            own.nodes,
            own.gpus,
            own.model.assuming(stated),
            target=target,
            changes=replace(changes, rollout=rollout),
            economics=economics,
        )
    else:
        if active_gpus is None and not job_gpus:
            raise UsageError("Give --active-gpus N to plan racks, or --fleet to plan spare nodes.")
        hardware = spares.with_slice(spares.find_platform(folder, platform), slice_gpus)
        demand = spares.Demand(planning.job_sizes(active_gpus, job_gpus), hardware, building_gpus)
        with request.open_if_any() as warehouse:
            model = spares.platform_model(warehouse, hardware, scope)
            rollout = spares.measure_rollout(warehouse, subject, model, scope) if subject else None
        found = spares.plan_racks(
            demand,
            model.assuming(stated),
            target=target,
            spare_rack_share=spare_rack_share,
            changes=replace(changes, rollout=rollout),
            economics=economics,
        )
    blocks = topic.blocks(found, by_share=spare_rack_share is not None)
    blocks += topic.curve(found) if curve else []
    document = asdict(found) | {"simulated": found.basis.simulated}
    request.answer(blocks, document, simulated=found.basis.simulated)


def _refuse_beside_fleet(**given: object) -> None:
    for name, value in given.items():
        if value is not None and value != []:
            flag = f"--{name.replace('_', '-')}"
            raise UsageError(f"--fleet plans for the fleet as it is; leave out {flag}.")
