from dataclasses import asdict
from functools import partial
from typing import TYPE_CHECKING, Annotated

from fleetgauge.analytics import Scope
from fleetgauge.app.cli import output
from fleetgauge.app.cli.options import option
from fleetgauge.app.cli.request import Request
from fleetgauge.warehouse import Workspace

if TYPE_CHECKING:
    from fleetgauge.analytics.forecast import Forecast

_number = partial(option, "N")


def forecast(
    request: Request,
    gpus: Annotated[int, _number("The size of the job.")],
    mtbi: Annotated[float | None, _number("GPU-hours per incident.")] = None,
    shared_per_day: Annotated[
        float | None, _number("Further incidents that don't grow with the job.")
    ] = None,
    interval_minutes: Annotated[float | None, _number("Training between two saves.")] = None,
    save_seconds: Annotated[float | None, _number("How long a save blocks training.")] = None,
    background_seconds: Annotated[float | None, _number("How long it then takes to write.")] = None,
    detect_seconds: Annotated[float | None, _number("From a fault to the job's end.")] = None,
    wait_seconds: Annotated[float | None, _number("From there to the next attempt.")] = None,
    restart_seconds: Annotated[float | None, _number("From there to its first step.")] = None,
    async_save_seconds: Annotated[float | None, _number("What if a save blocked so long?")] = None,
    fast_detect_seconds: Annotated[float | None, _number("What if detection took so long?")] = None,
    replicas: Annotated[int | None, _number("What if so many replicas recovered alone?")] = None,
    replica_pause_seconds: Annotated[float | None, _number("The others' time to regroup.")] = None,
) -> None:
    """Forecast the goodput of a job, its best checkpoint interval, and what would raise it.

    Example: fleetgauge forecast --gpus 32768 --save-seconds 45

    What no option gives is measured, or else takes a default. With --mtbi it needs no workspace.
    """
    from fleetgauge.analytics import forecast as forecasting
    from fleetgauge.app.topics.forecast import outlook

    assumptions = forecasting.Assumptions(
        gpus=gpus,
        incident_gpu_hours=mtbi,
        shared_per_day=shared_per_day,
        interval_minutes=interval_minutes,
        save_s=save_seconds,
        background_s=background_seconds,
        detect_s=detect_seconds,
        wait_s=wait_seconds,
        restart_s=restart_seconds,
        async_save_s=async_save_seconds,
        fast_detect_s=fast_detect_seconds,
        replicas=replicas,
        replica_pause_s=replica_pause_seconds,
    )
    if mtbi is not None and request.scope == Scope() and not Workspace(request.workspace).exists():
        output.tell(f"There is no workspace at {request.workspace}, so nothing is measured.")
        found = forecasting.forecast(None, assumptions)
    else:
        with request.open() as warehouse:
            found = forecasting.forecast(warehouse, assumptions, request.scope)
    request.answer(outlook.blocks(found), _document(found), simulated=found.simulated)


def _document(found: "Forecast") -> dict[str, object]:
    """If no incident was seen, goodput has a lower limit but no estimate, so it is null."""
    document = asdict(found)
    if found.is_lower_bound:
        document["incidents_per_day"] = None
        for scenario in (*document["scenarios"], *document["by_interval"]):
            scenario["goodput"] = None
    current, best = document["scenarios"][:2]
    headline = {name: current[name] for name in ("goodput", "low", "high", "interval_s")}
    return (
        headline
        | {"best_interval_s": best["interval_s"], "best_goodput": best["goodput"]}
        | document
    )
