from dataclasses import asdict, fields
from typing import Annotated

import typer

from fleetgauge import analytics
from fleetgauge.analytics import Goodput, Ledger
from fleetgauge.app.cli.options import option
from fleetgauge.app.cli.request import Request
from fleetgauge.app.topics.goodput import ledger as topic
from fleetgauge.app.topics.reliability.as_json import group_document


def goodput(
    request: Request,
    run: Annotated[
        str | None, typer.Argument(metavar="[RUN]", help="A run's id, or a job's id or name.")
    ] = None,
    by: Annotated[
        str | None, option("DIMENSION", "workload, team, user, cluster, run, method, week or day.")
    ] = None,
) -> None:
    """Show where the GPU-hours of all runs, or of one, went.

    Example: fleetgauge goodput --from 2026-03-01 --by team
    """
    scope, dimension = request.scope, by or "workload"
    with request.open() as warehouse:
        ledger = analytics.goodput_ledger(warehouse, scope, run)
        groups = analytics.goodput_by(warehouse, dimension, scope, ledger.run_id)
        settings = warehouse.workspace.settings().metrics
    blocks = topic.blocks(ledger, settings)
    if by or (run is None and any(group.name for group in groups)):
        blocks.append(topic.groups_table(dimension, groups))
    blocks += [*topic.waste_tables(ledger), *topic.loss_blocks(ledger)]
    document = _document(ledger) | {"by": dimension, "groups": [*map(group_document, groups)]}
    request.answer(blocks, document, simulated=bool(ledger.total and ledger.total.simulated))


def _document(ledger: Ledger) -> dict[str, object]:
    document = asdict(ledger)
    unknown = dict.fromkeys(field.name for field in fields(Goodput))
    total = document.pop("total") or unknown | {"gpu_hours": {}, "hours": {}, "shares": {}}
    del total["name"]
    return total | document
