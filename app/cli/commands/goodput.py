from dataclasses import asdict, fields
from typing import Annotated

import typer

from fleetgauge import analytics
from fleetgauge.analytics import Goodput, Ledger, Loss, Scope
from fleetgauge.analytics.training.ledger import share_of
from fleetgauge.app import wording
from fleetgauge.app.cli import output
from fleetgauge.app.cli.opening import open_warehouse
from fleetgauge.app.cli.parameters import (
    DEFAULT_WORKSPACE,
    ClusterOption,
    FromOption,
    JsonOption,
    ToOption,
    WorkspaceOption,
)
from fleetgauge.app.wording import goodput as goodput_wording
from fleetgauge.app.wording.goodput import amount


def goodput(
    run: Annotated[
        str | None, typer.Argument(metavar="[RUN]", help="A run's id, or a job's id or name.")
    ] = None,
    from_day: FromOption = None,
    to_day: ToOption = None,
    by: Annotated[
        str | None,
        typer.Option(
            metavar="DIMENSION", help="workload, team, user, cluster, run, method, week or day."
        ),
    ] = None,
    cluster: ClusterOption = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    as_json: JsonOption = False,
) -> None:
    """Show where the GPU-hours of all runs, or of one, went.

    Example: fleetgauge goodput --from 2026-03-01 --by team
    """
    scope, dimension = Scope(from_day, to_day, cluster), by or "workload"
    with open_warehouse(workspace) as warehouse:
        ledger = analytics.goodput_ledger(warehouse, scope, run)
        groups = analytics.goodput_by(warehouse, dimension, scope, ledger.run_id)
        settings = warehouse.workspace.settings().metrics
    if as_json:
        output.print_json(_document(ledger) | {"by": dimension, "groups": [*map(_group, groups)]})
    elif ledger.total:
        _print_ledger(ledger, ledger.total)
        if by or (run is None and any(group.name for group in groups)):
            _print_groups(dimension, groups)
        if ledger.total.runs > 1:
            _print_tables([goodput_wording.lost_runs(ledger.costliest_runs)])
        _print_tables(goodput_wording.idle_tables(ledger))
        _print_losses("Class", ledger.lost_by_class)
        _print_losses("Owner", ledger.lost_by_owner)
        if ledger.total.method != "measured":
            output.say(f"\n{goodput_wording.assumptions(settings, ledger)}")
    else:
        output.print_facts(_outside(ledger))
        _print_tables(goodput_wording.idle_tables(ledger))
    for note in ledger.notes:
        output.warn(wording.note(note))


def _document(ledger: Ledger) -> dict[str, object]:
    document = asdict(ledger)
    unknown = dict.fromkeys(field.name for field in fields(Goodput))
    total = document.pop("total") or unknown | {"gpu_hours": {}, "hours": {}, "shares": {}}
    del total["name"]
    return total | document


def _group(group: Goodput) -> dict[str, object]:
    document = asdict(group)
    return {"group": document.pop("name")} | document


def _print_ledger(ledger: Ledger, total: Goodput) -> None:
    output.say_if_simulated(total.simulated)
    output.say(goodput_wording.answer(total), "bold")
    output.say()
    facts = [("Run", ledger.run_id)] if ledger.run_id else []
    facts += [
        ("Observed", goodput_wording.extent(total)),
        ("GPU-hours", amount(total.total_gpu_hours)),
        ("Target", goodput_wording.verdict(total)),
    ]
    output.print_facts(facts + _outside(ledger))
    output.say()
    by_gpus = total.total_gpu_hours is not None
    rows = []
    for bucket, meaning in goodput_wording.BUCKETS.items():
        if share := total.shares[bucket]:
            hours = total.gpu_hours[bucket] if by_gpus else total.hours[bucket]
            rows.append((bucket, amount(hours), wording.percent(share), meaning))
        for cause in (cause for cause in ledger.causes if cause.bucket == bucket):
            if share := share_of(cause, total):
                hours = cause.gpu_hours if by_gpus else cause.hours
                why = goodput_wording.CAUSES.get(cause.cause, "")
                rows.append((f"  {cause.cause}", amount(hours), wording.percent(share), why))
    output.print_table(("Bucket", "GPU-hours" if by_gpus else "Hours", "Share", ""), rows)


def _outside(ledger: Ledger) -> list[tuple[str, str]]:
    return [("Outside goodput", goodput_wording.outside(each)) for each in ledger.outside]


def _print_tables(tables: list[goodput_wording.Table]) -> None:
    for header, rows in tables:
        if rows:
            output.say()
            output.print_table(header, rows)


def _print_groups(dimension: str, groups: list[Goodput]) -> None:
    output.say()
    output.print_table(
        (dimension.capitalize(), "Runs", "GPU-hours", "Goodput", "Measured", "Target"),
        (
            (
                group.name or f"({wording.UNKNOWN})",
                f"{group.runs:,}",
                amount(group.total_gpu_hours),
                goodput_wording.figure(group),
                wording.percent(group.measured_share, 0),
                goodput_wording.verdict(group),
            )
            for group in groups
        ),
    )


def _print_losses(title: str, losses: list[Loss]) -> None:
    if not losses:
        return
    width = 4 if any(loss.cost is not None for loss in losses) else 3
    output.say()
    output.print_table(
        (title, "Interruptions", "GPU-hours lost", "Cost")[:width],
        (
            (loss.name, f"{loss.interruptions:,}", amount(loss.gpu_hours_lost), amount(loss.cost))[
                :width
            ]
            for loss in losses
        ),
    )
