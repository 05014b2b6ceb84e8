"""How much of a week the records cover, and why it may not compare with the week before."""

from datetime import date

from fleetgauge.analytics.capacity.occupancy import partly_recorded
from fleetgauge.analytics.rates.reliability import Note
from fleetgauge.analytics.review.weekly import WeekFigures
from fleetgauge.analytics.review.weeks import Week, Window
from fleetgauge.warehouse import Warehouse

_JOBS = """
    select cluster, min(started_at) as first, max(counted_until) as last
    from fct_job_attempts where started_at is not null group by cluster
"""


def partial_notes(
    warehouse: Warehouse, windows: list[Window], week: Week, figures: WeekFigures, today: date
) -> list[Note]:
    """Each way in which the week is less than whole. There are none for a whole one."""
    with_jobs = figures.by_basis["allocated"].clusters if "allocated" in figures.by_basis else []
    notes = []
    for window in windows:
        days = window.days_in(week)
        message = f"The records cover {days} of the week's 7 days." if 0 < days < 7 else ""
        first, after = max(window.observed_from, week.monday), min(window.observed_to, week.end)
        if window.cluster in with_jobs and partly_recorded(warehouse, window.cluster, first, after):
            (jobs,) = warehouse.rows(f"{_JOBS} having cluster = ?", [window.cluster])
            message += (
                f" Jobs are on record only from {jobs['first']:%Y-%m-%d %H:%M} to "
                f"{jobs['last']:%Y-%m-%d %H:%M} UTC"
            )
            message += ", so occupancy may read too low." if figures.occupancy else "."
        if message:
            notes.append(Note(window.cluster, "partial_week", message.strip()))
    if not notes and week.monday <= today < week.end:
        notes.append(Note(None, "partial_week", "The week has not ended."))
    return notes


def log_coverage(warehouse: Warehouse, week: Week, cluster: str | None) -> dict[str, float]:
    """By cluster, of those that have any kernel log."""
    rows = warehouse.rows("from log_coverage(?, ?, ?)", week.scope(cluster).arguments)
    return {row["cluster"]: row["share"] for row in rows}


def unlike_weeks(
    windows: list[Window], week: Week, logs: list[dict[str, float]], tolerance: float
) -> list[Note]:
    """Why the rate may have moved with no change in the hardware. `logs` is of both weeks."""
    if not any(window.days_in(week.plus(-1)) for window in windows):
        return []
    notes = []
    for window in windows:
        before, now = window.days_in(week.plus(-1)), window.days_in(week)
        if bool(before) != bool(now):
            message = (
                f"It has records for {'this' if now else 'last'} week only, so the two weeks are "
                "of different fleets."
            )
            notes.append(Note(window.cluster, "clusters_differ", message))
        elif 0 < before < 7:
            message = f"Last week's figures rest on {before} of its 7 days."
            notes.append(Note(window.cluster, "last_week_partial", message))
        last, this = (shares.get(window.cluster) for shares in logs)
        if last is not None and this is not None and abs(this - last) > tolerance:
            message = (
                f"Kernel logs cover {this:.0%} of its nodes' days this week and {last:.0%} last "
                "week. Fewer logs find fewer interruptions, which alone can move the rate."
            )
            notes.append(Note(window.cluster, "log_coverage_differs", message))
    return notes


def unlike_goodput(last: WeekFigures, this: WeekFigures, tolerance: float) -> list[Note]:
    if not last.goodput or not this.goodput:
        return []
    before, now = last.goodput.measured_share, this.goodput.measured_share
    if abs(now - before) <= tolerance:
        return []
    message = (
        f"Training logs measure {now:.0%} of this week's goodput and {before:.0%} of last week's. "
        "Estimates don't see a job's own slow steps or saves, which alone can move goodput."
    )
    return [Note(None, "measured_share_differs", message)]
