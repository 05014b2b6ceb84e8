"""What happened to an interruption, an incident, a job, a node or a serial?"""

from collections.abc import Sequence

from fleetgauge.analytics import Event, Interruption, Story
from fleetgauge.app import wording
from fleetgauge.app.document import cells
from fleetgauge.app.document.blocks import (
    MOST_ROWS,
    Block,
    Chart,
    Fact,
    Facts,
    SideBySide,
    Table,
    Verdict,
)
from fleetgauge.app.topics.interruptions import charts, listing

_WHAT_HAPPENED = {
    "restart": "stopped",
    "rollback": "rolled back in place",
    "replica": "lost a replica",
    "resize": "paused to shrink",
}
_KNOWN_FROM = {
    "scheduler": "the scheduler recorded a node failure",
    "training": "its training events show it",
    "outage": "the node had an unplanned outage",
    "log": "the operator's log lists it",
    "fault": "a fault came close to the stop",
}
_UNITS = (("d", 86_400), ("h", 3_600), ("min", 60))


def blocks(story: Story, limit: int | None = None) -> list[Block]:
    """A click gives the `id` of an interruption or, in the story of one, an event's `index`."""
    overrides = Facts([Fact("Override", _correction(row)) for row in story.overrides])
    is_one = story.kind == "interruption" and bool(story.interruptions)
    about: list[Block]
    if is_one:
        found, drawn = story.interruptions[0], story.timeline[:MOST_ROWS]
        note = "Click a point or a row to see its lines in the log."
        chart = Chart(
            "", lambda: charts.timeline_chart(drawn, found.occurred_at), note=note, pick={}
        )
        about = [SideBySide([[_facts(found), overrides], [chart] if drawn else []], (2, 3))]
    else:
        about = [
            *listing.latest(story.interruptions, listing.table, "interruption", limit),
            overrides,
        ]

    def timeline(events: Sequence[Event]) -> Table:
        rows = (_event_row(number, event) for number, event in enumerate(events, start=1))
        picks = [{"index": index} for index in range(len(events)) if is_one]
        # Outside the grid, a path is not folded, and can be copied whole.
        return Table.of(
            "Timeline", rows, details=["File and line"], name=f"timeline {story.name}", picks=picks
        )

    return [
        Verdict(headline(story)),
        *about,
        *listing.latest(story.timeline, timeline, "event", limit),
    ]


def headline(story: Story) -> str:
    if story.kind == "interruption" and story.interruptions:
        return _sentence(story.interruptions[0])
    classes = [found.failure_class for found in story.interruptions if found.is_counted]
    subject = f"{story.kind.capitalize()} {story.name}"
    if not classes:
        return f"{subject} has no interruption on record."
    ranked = sorted(set(classes), key=lambda name: (-classes.count(name), name))
    split = ", ".join(f"{classes.count(name):,} {name}" for name in ranked)
    return f"{subject} has {wording.counted(len(classes), 'interruption')}: {split}."


def _sentence(found: Interruption) -> str:
    when = f"at {found.occurred_at:%Y-%m-%d %H:%M:%S} UTC"
    if found.job_id:
        what = f"Job {found.job_id} {_WHAT_HAPPENED.get(found.recovery or '', 'was interrupted')}"
    else:
        what = f"Node {found.node} failed" if found.node else "Work was interrupted"
    where = f" on {found.node}" if found.job_id and found.node else ""
    if found.failure_class == "unattributed":
        return f"{what} {when}; the cause{where} is not known."
    return f"{what} {when}: {found.failure_class}{where}, owner {found.owner}."


def _facts(found: Interruption) -> Facts:
    reach = wording.counted(found.blast_interruptions, "interruption")
    if found.blast_gpus is not None:
        reach += f" on {wording.counted(found.blast_gpus, 'GPU')}"
    confidence = wording.percent(found.confidence, 1)
    is_reclassed = found.derived_class != found.failure_class
    return Facts.of(
        {
            "Interruption": f"{found.interruption_id} in {found.cluster}",
            "Cause": found.cause or wording.UNKNOWN,
            "Confidence": f"{confidence}: {_KNOWN_FROM[found.detected_by]}",
            "Manifestation": found.manifestation,
            "Time to detect": duration(found.time_to_detect_s),
            "Time to recover": duration(found.time_to_recover_s),
            "GPU-hours lost": wording.whole(found.gpu_hours_lost),
            "Incident": f"{found.incident_id}: {reach}",
            "Class as derived": found.derived_class if is_reclassed else None,
            "Standing": listing.standing(found),
        }
    )


def duration(seconds: float | None) -> str:
    if seconds is None:
        return wording.UNKNOWN
    unit, size = next(((u, s) for u, s in _UNITS if abs(seconds) >= 2 * s), ("s", 1))
    return f"{round(seconds / size, 1):,g} {unit}"


def message(event: Event) -> str:
    return event.message if event.lines == 1 else f"{event.message} ({event.lines:,} lines)"


def _event_row(number: int, event: Event) -> dict[str, cells.Cell]:
    return {
        "#": cells.whole(number),
        "When (UTC)": f"{event.occurred_at:%Y-%m-%d %H:%M:%S}",
        "Record": event.kind.replace("_", " "),
        "Node": event.node or "",
        "It says": " ".join(message(event).split()),
        "File and line": ":".join(str(part) for part in (event.path, event.line) if part),
    }


def _correction(row: dict[str, object]) -> str:
    change = " ".join(str(row[key]) for key in ("action", "value") if row[key])
    status = "" if row["status"] == "applied" else f" ({row['status']})"
    return f"{row['decided_on']}, {row['author']}: {change}{status}. {row['reason']}"
