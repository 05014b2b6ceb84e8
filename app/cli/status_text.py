"""What `status` prints for people."""

from fleetgauge.analytics import (
    Downtime,
    EffectiveThroughput,
    Goodput,
    Group,
    Reliability,
    Status,
)
from fleetgauge.app import wording
from fleetgauge.app.cli import output
from fleetgauge.app.wording import effective as effective_wording
from fleetgauge.app.wording import goodput as goodput_wording


def print_status(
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
        availability += ": it needs an inventory and fault records with their ends"
    elif figures.target_availability is not None:
        availability += f", target {wording.percent(figures.target_availability)}"
    rate = f"{wording.rate(figures.per_8k_per_day)} (95%: {rate_interval})"
    if figures.gpu_hours and figures.per_8k_per_day is None:
        rate = "too little to tell"
    facts = {
        "Clusters": ", ".join(figures.clusters),
        "Observed": wording.window(figures),
        "GPU-hours": f"{wording.whole(figures.gpu_hours)} {wording.BASES[figures.basis]}",
        "Watched": wording.watched(figures),
        "Interruptions": interruptions,
        "Incidents": wording.incidents(figures),
        "MTBI": f"{mtbi if figures.mtbi_gpu_hours else wording.UNKNOWN} (95%: {mtbi_interval})",
        "MTBI at worst": wording.at_worst(figures),
        "Per 8K GPUs per day": f"{rate}, target {figures.target_per_8k_per_day:g}",
        "Availability": availability,
    }
    return [(label, text) for label, text in facts.items() if text]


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
    has_verdicts = groups[0].verdict is not None
    own_columns = ("Share",) if is_by_cause else ("GPU-hours", "Availability")
    output.print_table(
        (
            dimension.partition(":")[0].replace("_", " ").capitalize(),
            "Interruptions",
            *own_columns,
            "Per 8K/day",
            "MTBI",
            "95% interval",
            *(["Incidents", "Target"] if has_verdicts else []),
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
                *([wording.whole(group.incidents), str(group.verdict)] if has_verdicts else []),
            )
            for group in groups
        ),
    )
