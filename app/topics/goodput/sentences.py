"""How the goodput ledger is put into words."""

from fleetgauge.analytics import Goodput, Ledger
from fleetgauge.analytics.training.waste import Outside
from fleetgauge.app import wording
from fleetgauge.app.document import cells
from fleetgauge.app.document.cells import Number, Span
from fleetgauge.warehouse.workspace.settings import Metrics

BUCKETS = {
    "productive": "steps that advanced training",
    "slowdown": "what slow steps took over the baseline",
    "lost_work": "steps that a restart threw away",
    "checkpoint": "blocked on a save",
    "startup": "before the first step",
    "restore": "loading a checkpoint",
    "hang": "from the last step to the stop",
    "restart_wait": "between a stop and the restart",
    "queue_wait": "queued between attempts",
    "degraded": "the share of absent replicas",
    "idle": "held, but telemetry shows no use",
    "other": "the remainder",
}
_STANDINGS = {True: "met", False: "missed", None: "undecided"}


def method(figures: Goodput) -> str:
    if figures.method == "mixed":
        return f"{wording.percent(figures.measured_share, 1)} measured, the rest estimated"
    return "measured" if figures.method == "measured" else "estimated from job records"


def span(low: float, high: float) -> Number | Span:
    """A range, or one figure where both ends read the same."""
    limits = cells.span(cells.percent, low, high)
    return limits.low if limits.low.text == limits.high.text else limits


def figure(figures: Goodput) -> str:
    return span(figures.goodput_low, figures.goodput_high).text


def verdict(figures: Goodput) -> str:
    if figures.target is None:
        return "none"
    text = f"{figures.target:.1%}, {_STANDINGS[figures.meets_target]}"
    targeted = span(figures.targeted_low or 0, figures.targeted_high or 0).text
    if targeted != figure(figures):
        by = "for" if figures.meets_target is None else "by"
        text += f" {by} the runs that have a target, at {targeted}"
    return text


def answer(figures: Goodput) -> str:
    """The one sentence to read first."""
    text = f"Goodput is {figure(figures)} ({method(figures)})."
    losses = {bucket: share for bucket, share in figures.shares.items() if bucket != "productive"}
    worst = max(losses, key=losses.__getitem__)
    loss = "loss" if figures.method == "measured" else "likely loss"
    if losses[worst]:
        text += f" The largest {loss} is {worst}, at {losses[worst]:.2%}."
    return text


def extent(figures: Goodput) -> str:
    days = wording.through(figures.observed_from, figures.observed_to)
    return f"{wording.counted(figures.runs, 'run')}, {days} UTC"


def assumptions(settings: Metrics, ledger: Ledger) -> str:
    if ledger.calibrated:
        return (
            "Estimates take their losses from the attempts that are measured, and the range from "
            "how those vary; mart_goodput_assumptions lists them. More training logs narrow it."
        )
    return (
        f"The estimated buckets take a save every {settings.checkpoint_interval_minutes:g} minutes "
        f"and a start-up of {settings.startup_minutes:g}. The range also allows for hangs, slow "
        "steps and time spent saving. Ingest training logs to measure them."
    )


def outside(found: Outside) -> str:
    hours, runs = f"{amount(found.hours).text} hours", wording.counted(found.runs, "run")
    if found.reason == "between_jobs":
        return f"{hours} between one job and the next, in {runs}, with no GPU held"
    held = hours if found.gpu_hours is None else f"{amount(found.gpu_hours).text} GPU-hours"
    return f"{held} in {runs} that never trained, such as evaluations"


def amount(number: float | None) -> Number:
    """Hours or money, which for one small run are fractions."""
    if number is not None and number < 1000:
        return Number(number, f"{number:,.2f}", "#,##0.00")
    return cells.whole(number)
