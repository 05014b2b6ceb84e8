from dataclasses import asdict, fields
from datetime import UTC, date, datetime, timedelta
from enum import StrEnum
from typing import Annotated

import typer

from fleetgauge import analytics
from fleetgauge.analytics import (
    Downtime,
    EffectiveThroughput,
    Goodput,
    Group,
    Note,
    Reliability,
    Scope,
    Status,
    gates,
)
from fleetgauge.analytics.reliability import is_simulated
from fleetgauge.app import openmetrics, wording
from fleetgauge.app.cli import floors, output
from fleetgauge.app.cli.opening import open_warehouse
from fleetgauge.app.cli.parameters import (
    DEFAULT_WORKSPACE,
    ClusterOption,
    FromOption,
    JsonOption,
    PlatformOption,
    ToOption,
    WorkspaceOption,
)
from fleetgauge.app.wording import effective as effective_wording
from fleetgauge.app.wording import goodput as goodput_wording
from fleetgauge.app.wording import interruption as interruption_wording
from fleetgauge.warehouse import UsageError, Warehouse


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"
    OPENMETRICS = "openmetrics"


def status(
    from_day: FromOption = None,
    to_day: ToOption = None,
    by: Annotated[
        str | None,
        typer.Option(
            metavar="DIMENSION",
            help="class, owner, cluster, job_size, workload, team, firmware[:COMPONENT] or an "
            "inventory column.",
        ),
    ] = None,
    cluster: ClusterOption = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    as_json: JsonOption = False,
    platform: PlatformOption = None,
    last_days: Annotated[
        int | None,
        typer.Option(min=1, max=36_500, metavar="N", help="The N days before today, or --to."),
    ] = None,
    result_format: Annotated[
        Format, typer.Option("--format", help="What to print.")
    ] = Format.TABLE,
    fail_under: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FIGURE=VALUE",
            help="A floor for mtbi (GPU-hours; the default), availability or goodput. Exits with "
            "3 under it, and 4 if the figure is unknown or the data stale. Repeat it as needed.",
        ),
    ] = None,
    max_age_days: Annotated[
        int, typer.Option(min=0, help="For --fail-under: the most days with no record at the end.")
    ] = 1,
) -> None:
    """Show the headline figures: MTBI, interruption rate, availability and goodput.

    Example: fleetgauge status --from 2026-03-01 --to 2026-04-01 --by platform
    """
    if as_json and result_format is Format.OPENMETRICS:
        raise UsageError("Give --json or --format openmetrics, not both.")
    least = [floors.parse_floor(text) for text in fail_under or []]
    today = datetime.now(UTC).date()
    scope = Scope(*_period(from_day, to_day, last_days, today), cluster, platform)
    with open_warehouse(workspace) as warehouse:
        found = analytics.status(warehouse, scope)
        gaps = analytics.attribution_gaps(warehouse, scope)
        goodput = analytics.goodput(warehouse, scope)
        effective = analytics.effective_throughput(warehouse, scope)
        groups = analytics.reliability_by(warehouse, by or "class", scope)
        groups = [g for g in groups if g.basis in {figures.basis for figures in found.by_basis}]
        gate = None
        if least:
            stale = gates.staleness(warehouse, scope, found, today, max_age_days)
            gate = gates.gate(least, found, goodput, stale)
        if result_format is Format.OPENMETRICS:
            _print_openmetrics(warehouse, scope, found, goodput, by, groups)
    notes = [*found.notes, *_cautions(groups, by)]
    if as_json or result_format is Format.JSON:
        split: dict[str, object] = (
            {"by": by, "groups": [_group_document(g) for g in groups]} if by else {}
        )
        split |= {"unattributed_share": gaps.share} | ({"gate": asdict(gate)} if gate else {})
        split |= _effective_document(effective)
        output.print_json(
            _document(found, goodput) | split | {"notes": [asdict(note) for note in notes]}
        )
    elif result_format is Format.TABLE:
        _print_status(found, goodput, effective, by or "class", groups)
        if gaps.unattributed:
            output.say(f"\nUnattributed: {interruption_wording.unattributed(gaps)}.")
    for note in notes:
        output.warn(wording.note(note))
    if gate and gate.verdict != "passed":
        for sentence in floors.failures(gate):
            output.tell(sentence)
        raise typer.Exit(floors.EXIT_CODES[gate.verdict])


def _period(
    from_day: date | None, to_day: date | None, last_days: int | None, today: date
) -> tuple[date | None, date | None]:
    if last_days is None:
        return from_day, to_day
    if from_day:
        raise UsageError("Give --from or --last-days, not both.")
    end = to_day or today
    return end - min(timedelta(last_days), end - date.min), end


def _print_openmetrics(
    warehouse: Warehouse,
    scope: Scope,
    found: Status,
    goodput: Goodput | None,
    dimension: str | None,
    groups: list[Group],
) -> None:
    gauges = openmetrics.Gauges({"cluster": scope.cluster, "platform": scope.platform})
    openmetrics.add_status(gauges, found, goodput)
    openmetrics.add_effective_throughput(gauges, analytics.effective_throughput(warehouse, scope))
    if dimension:
        openmetrics.add_groups(gauges, dimension, groups)
    openmetrics.add_freshness(
        gauges,
        gates.records_end(warehouse, scope),
        is_current=warehouse.is_current(),
        is_simulated=is_simulated(warehouse, scope.cluster),
    )
    print(gauges.text(), end="")


def _cautions(groups: list[Group], dimension: str | None) -> list[Note]:
    components = dict.fromkeys(group.component for group in groups if group.component)
    if not components:
        return _unplaced(groups, dimension)
    message = (
        "Versions ran at different times and on different nodes, so these rates don't show which "
        "is better; `fleetgauge firmware compare` does."
    )
    notes = [Note(None, "versions_not_comparable", message)]
    for component in components:
        own = [group for group in groups if group.component == component]
        notes += _unplaced(own, f"version of {component}")
    return notes


def _unplaced(groups: list[Group], dimension: str | None) -> list[Note]:
    count = sum(group.interruptions for group in groups if group.name is None)
    if not count or all(group.name is None for group in groups):
        return []
    message = (
        f"{wording.counted(count, 'interruption')} can't be tied to one {dimension}, so the "
        "other rows' MTBI may be too high."
    )
    return [Note(None, "unplaced_interruptions", message)]


def _document(found: Status, goodput: Goodput | None) -> dict[str, object]:
    """With two bases the figures are under `by_basis` only, since they can't be summed."""
    by_basis = [asdict(figures) for figures in found.by_basis]
    headline = dict.fromkeys(field.name for field in fields(Reliability))
    headline |= {"by_class": {}, "by_owner": {}}
    if len(by_basis) == 1:
        headline = by_basis[0]
    elif by_basis:
        headline |= {"basis": "mixed", "simulated": any(f.simulated for f in found.by_basis)}
    no_downtime = dict.fromkeys(field.name for field in fields(Downtime))
    downtime = asdict(found.downtime) if found.downtime else no_downtime
    headline |= {
        "goodput": goodput and goodput.goodput,
        "goodput_method": goodput and goodput.method,
    }
    return headline | downtime | {"by_basis": by_basis}


def _effective_document(found: EffectiveThroughput | None) -> dict[str, object]:
    names = ("tokens_per_gpu_s", "tflops_per_gpu", "mfu", "coverage")
    return {f"effective_{name}": found and getattr(found, name) for name in names}


def _group_document(group: Group) -> dict[str, object]:
    document = asdict(group)
    return {"group": document.pop("name")} | document


def _print_status(
    found: Status,
    goodput: Goodput | None,
    effective: EffectiveThroughput | None,
    dimension: str,
    groups: list[Group],
) -> None:
    goodput_facts = [("Goodput", goodput_wording.summary(goodput))] if goodput else []
    if goodput:
        goodput_facts.append(("Effective throughput", effective_wording.summary(effective)))
    if not found.by_basis:
        output.print_facts(goodput_facts)
    for position, figures in enumerate(found.by_basis):
        if position:
            output.say()
        output.say_if_simulated(figures.simulated)
        output.say(wording.answer(figures), "bold")
        output.say()
        output.print_facts(_facts(figures))
        if figures.basis == "allocated" or len(found.by_basis) == 1:
            output.print_facts(goodput_facts)
        if len(found.by_basis) == 1:
            _print_downtime(found.downtime)
        if own := [group for group in groups if group.basis == figures.basis]:
            output.say()
            _print_groups(dimension, own)
    if len(found.by_basis) > 1 and found.downtime:
        output.say("\nAll clusters", "bold")
        _print_downtime(found.downtime)


def _facts(figures: Reliability) -> list[tuple[str, str]]:
    interruptions = f"{figures.interruptions:,}"
    if figures.unexplained_failures:
        interruptions += f" (and {wording.unexplained(figures.unexplained_failures)})"
    mtbi = f"{wording.whole(figures.mtbi_gpu_hours)} GPU-hours"
    mtbi_interval = wording.mtbi_interval(figures.mtbi_low, figures.mtbi_high)
    rate_interval = wording.rate_interval(figures.per_8k_low, figures.per_8k_high)
    availability = wording.percent(figures.availability)
    if figures.availability is None:
        availability += ": it needs an inventory and fault records"
    elif figures.target_availability is not None:
        availability += f", target {wording.percent(figures.target_availability)}"
    return [
        ("Clusters", ", ".join(figures.clusters)),
        ("Observed", wording.window(figures)),
        ("GPU-hours", f"{wording.whole(figures.gpu_hours)} {wording.BASES[figures.basis]}"),
        ("Interruptions", interruptions),
        ("MTBI", f"{mtbi if figures.mtbi_gpu_hours else wording.UNKNOWN} (95%: {mtbi_interval})"),
        (
            "Per 8K GPUs per day",
            f"{wording.rate(figures.per_8k_per_day)} (95%: {rate_interval}), "
            f"target {figures.target_per_8k_per_day:g}",
        ),
        ("Availability", availability),
    ]


def _print_downtime(downtime: Downtime | None) -> None:
    if downtime:
        output.print_facts(
            [
                ("Faults", wording.faults(downtime)),
                ("Outages", wording.outages(downtime)),
                ("Nodes down", wording.nodes_down(downtime)),
            ]
        )


def _label(group: Group) -> str:
    name = f"({wording.UNKNOWN})" if group.name is None else group.name
    return f"{group.component} {name}" if group.component else name


def _print_groups(dimension: str, groups: list[Group]) -> None:
    is_by_cause = groups[0].share is not None
    own_columns = ("Share",) if is_by_cause else ("GPU-hours", "Availability")
    output.print_table(
        (
            dimension.partition(":")[0].replace("_", " ").capitalize(),
            "Interruptions",
            *own_columns,
            "Per 8K/day",
            "MTBI",
            "95% interval",
        ),
        (
            (
                _label(group),
                f"{group.interruptions:,}",
                *(
                    (wording.percent(group.share, 1),)
                    if is_by_cause
                    else (wording.whole(group.gpu_hours), wording.percent(group.availability))
                ),
                wording.rate(group.per_8k_per_day),
                wording.whole(group.mtbi_gpu_hours),
                wording.mtbi_interval(group.mtbi_low, group.mtbi_high),
            )
            for group in groups
        ),
    )
