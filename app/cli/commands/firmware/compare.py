from __future__ import annotations

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from fleetgauge.app.cli.options import option
from fleetgauge.app.cli.request import Request
from fleetgauge.app.document.blocks import Verdict
from fleetgauge.warehouse import UsageError

if TYPE_CHECKING:
    from fleetgauge.analytics.firmware import Comparison, Ratio

_GATE_CODES = {"proceed": 0, "hold": 3, "roll_back": 4, "stale": 5, "finished": 6}


def compare(
    request: Request,
    component: Annotated[str | None, option("NAME", "Such as driver, bundle or nvswitch.")] = None,
    baseline: Annotated[str | None, option("VERSION", "The old one.")] = None,
    candidate: Annotated[str | None, option("VERSION", "The new one.")] = None,
    change: Annotated[str | None, option("NAME", "A row of the changes table, instead.")] = None,
    margin: Annotated[float, typer.Option(help="The rise in incidents that is tolerable.")] = 0.1,
    throughput_margin: Annotated[
        float, typer.Option(help="The loss of training speed that is tolerable.")
    ] = 0.02,
    boot_margin: Annotated[
        float, typer.Option(help="The share of upgrades that may fail, beyond the usual.")
    ] = 0.05,
    days: Annotated[
        int, typer.Option(help="How long the canary is to run. Choose it before it starts.")
    ] = 90,
    history_days: Annotated[
        int, typer.Option(help="How far back faults before the rollout count.")
    ] = 365,
    gate: Annotated[
        bool,
        typer.Option(
            "--gate",
            help="Exit 0 to proceed, 3 to hold, 4 to roll back, 5 if stale, 6 if finished.",
        ),
    ] = False,
    max_age_hours: Annotated[float, typer.Option(help="Older records are stale.")] = 48,
) -> None:
    """Decide a rollout: proceed, hold or roll back.

    Example: fleetgauge firmware compare --component driver --baseline 570.86 --candidate 580.65
    """
    from fleetgauge.analytics import firmware
    from fleetgauge.app.topics.firmware import compare as topic

    given = [each is not None for each in (component, baseline, candidate)]
    if any(given) if change is not None else not all(given):
        raise UsageError(
            "Give --component, --baseline and --candidate, or else --change alone; "
            "`fleetgauge firmware rollouts` lists the versions."
        )
    subject = firmware.Subject(component or change or "", baseline, candidate)
    with request.open() as warehouse:
        found = firmware.compare(
            warehouse,
            subject,
            request.scope,
            margin=margin,
            throughput_margin=throughput_margin,
            history_days=history_days,
            planned_days=days,
            boot_margin=boot_margin,
        )
        stale = firmware.staleness(warehouse, found, max_age_hours, request.to_day)
    blocks = topic.blocks(found)
    if gate and stale:
        blocks.insert(0, Verdict(f"Stale: {stale}. Don't act on what follows.", "bad"))
    document = _document(found) | {"stale": stale is not None, "stale_reason": stale}
    request.answer(blocks, document, simulated=found.simulated)
    if gate:
        raise typer.Exit(_GATE_CODES["stale" if stale else found.action])


def _document(found: Comparison) -> dict[str, object]:
    def judged(ratio: Ratio) -> dict[str, object]:
        return asdict(ratio) | {"verdict": ratio.verdict}

    document = asdict(found)
    del document["overall"]
    subject: dict[str, object] = document.pop("subject")
    name = subject.pop("name")
    names: dict[str, object] = {"component": None, "change": None}
    names["change" if found.subject.is_change else "component"] = name
    return (names | subject | judged(found.overall) | document) | {
        "by_class": {name: judged(ratio) for name, ratio in found.by_class.items()},
        "replacements": judged(found.replacements) if found.replacements else None,
        "as_assigned": judged(found.as_assigned),
        "stage": document["reach"].pop("stage"),
        "precursors": {
            name: {key.replace("gpu_hours", "node_days"): x for key, x in judged(ratio).items()}
            for name, ratio in found.precursors.items()
        },
    }
