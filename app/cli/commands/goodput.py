from dataclasses import asdict, fields
from typing import Annotated

import typer

from fleetgauge import analytics
from fleetgauge.analytics import Goodput, Ledger, Scope
from fleetgauge.app.cli import options, output
from fleetgauge.app.cli.opening import open_warehouse
from fleetgauge.app.topics.goodput import ledger as topic
from fleetgauge.app.topics.reliability.as_json import group_document


def goodput(
    run: Annotated[
        str | None, typer.Argument(metavar="[RUN]", help="A run's id, or a job's id or name.")
    ] = None,
    from_day: options.From = None,
    to_day: options.To = None,
    by: Annotated[
        str | None,
        typer.Option(
            metavar="DIMENSION", help="workload, team, user, cluster, run, method, week or day."
        ),
    ] = None,
    cluster: options.Cluster = None,
    workspace: options.Workspace = options.DEFAULT_WORKSPACE,
    as_json: options.Json = False,
) -> None:
    """Show where the GPU-hours of all runs, or of one, went.

    Example: fleetgauge goodput --from 2026-03-01 --by team
    """
    scope, dimension = Scope(from_day, to_day, cluster), by or "workload"
    with open_warehouse(workspace) as warehouse:
        ledger = analytics.goodput_ledger(warehouse, scope, run)
        groups = analytics.goodput_by(warehouse, dimension, scope, ledger.run_id)
        settings = warehouse.workspace.settings().metrics
    blocks = topic.blocks(ledger, settings)
    if by or (run is None and any(group.name for group in groups)):
        blocks.append(topic.groups_table(dimension, groups))
    blocks += [*topic.waste_tables(ledger), *topic.loss_blocks(ledger)]
    document = _document(ledger) | {"by": dimension, "groups": [*map(group_document, groups)]}
    output.answer(
        blocks, document, as_json=as_json, simulated=bool(ledger.total and ledger.total.simulated)
    )


def _document(ledger: Ledger) -> dict[str, object]:
    document = asdict(ledger)
    unknown = dict.fromkeys(field.name for field in fields(Goodput))
    total = document.pop("total") or unknown | {"gpu_hours": {}, "hours": {}, "shares": {}}
    del total["name"]
    return total | document
