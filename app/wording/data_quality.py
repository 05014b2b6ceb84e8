"""What `check`, `sources` and the Data quality page say."""

from collections.abc import Sequence
from datetime import UTC, datetime
from textwrap import shorten
from typing import TYPE_CHECKING

from fleetgauge.analytics import AttributionGaps, Finding, Question
from fleetgauge.analytics.data_quality import Remedy, Trust
from fleetgauge.app import wording
from fleetgauge.warehouse.store.manifest import Source

if TYPE_CHECKING:
    from fleetgauge.ingest import Coverage

COVERAGE = ("Source", "Files", "Rows", "Rejected", "First", "Last (UTC)", "Age", "Longest gap")
TRUST = ("Cluster", "Watched", "Target MTBI")
REMEDIES = ("With no", "Unattributed", "Unexplained", "To shrink it")
SOURCES = ("Id", "Format", "Rows", "Rejected", "Ingested (UTC)", "File")
_HOURS_SHOWN_AS_HOURS = 72


def answer(findings: Sequence[Finding], trust: Sequence[Trust]) -> str:
    skewing = sum(found.fails_check and found.affects_figures for found in findings)
    own = sum(found.fails_check for found in findings) - skewing
    problems = [
        f"{wording.counted(skewing, 'problem')} in the data can skew the figures." * bool(skewing),
        f"The workspace's own suites show {wording.counted(own, 'problem')}." * bool(own),
    ]
    if any(problems):
        return " ".join(filter(None, problems))
    if unknown := [each.cluster for each in trust if each.unknown_because]:
        return f"No record is wrong, but there are too few for a verdict on {', '.join(unknown)}."
    return "Nothing was found that makes a figure wrong."


def trust_row(found: Trust) -> tuple[str, ...]:
    because = f": {wording.UNKNOWN_BECAUSE[found.unknown_because]}" if found.unknown_because else ""
    return found.cluster, wording.percent(found.watched_share, 1), found.verdict + because


def finding(found: Finding) -> str:
    return f"{'Problem' if found.fails_check else 'Note'}: {wording.note(found)}"


def file_warnings(sources: Sequence[Source]) -> list[tuple[str, str]]:
    return [(source.path, warning) for source in sources for warning in source.warnings]


def gaps(found: AttributionGaps) -> str:
    text = f"{found.unattributed:,} of {wording.counted(found.interruptions, 'interruption')}"
    text += f" ({wording.percent(found.share, 1)}) unattributed" if found.share else " unattributed"
    if found.unexplained:
        text += f", and {wording.counted(found.unexplained, 'other stop')} unexplained"
    return text


def remedy_row(remedy: Remedy) -> tuple[str, ...]:
    return remedy.missing, f"{remedy.unattributed:,}", f"{remedy.unexplained:,}", remedy.advice


def question_groups(questions: Sequence[Question]) -> dict[str, list[str]]:
    """Heading → its lines."""
    groups = {
        "This data can answer": [q.question for q in questions if q.answerable],
        "To answer more": [
            f"{q.question} Ingest {q.needs}." for q in questions if not q.answerable
        ],
    }
    return {heading: lines for heading, lines in groups.items() if lines}


def age_hours(coverage: "Coverage") -> float | None:
    if coverage.last_at is None:
        return None
    return (datetime.now(UTC) - coverage.last_at.replace(tzinfo=UTC)).total_seconds() / 3600


def coverage_row(found: "Coverage") -> tuple[str, ...]:
    hours = age_hours(found)
    if hours is None:
        age = ""
    elif hours < 0:
        age = "future"
    else:
        age = f"{hours:.0f} h" if hours < _HOURS_SHOWN_AS_HOURS else f"{hours / 24:,.0f} d"
    return (
        f"{found.format} ({found.cluster})" if found.cluster else found.format,
        f"{found.files:,}",
        f"{found.rows:,}",
        f"{found.rejected:,}",
        f"{found.first_at:%Y-%m-%d}" if found.first_at else "",
        f"{found.last_at:%Y-%m-%d %H:%M}" if found.last_at else "",
        age,
        f"{found.longest_gap_days:,} d from {found.longest_gap_from}"
        if found.longest_gap_from
        else "",
    )


def source_row(source: Source, is_superseded: bool = False) -> tuple[str, ...]:
    remarks = [
        f"--{name.replace('_', '-')} {shorten(value, 50) if name == 'select' else value}"
        for name, value in source.options.items()
    ]
    if source.version and source.version.mode != "span":
        remarks.append(f"--{source.version.mode}")
    remarks += [f"(seen {source.modified_at:%Y-%m-%d %H:%M})"] if source.is_sighting else []
    remarks += ["(earlier version)"] if is_superseded else []
    remarks += ["(simulated)"] if source.simulated else []
    return (
        source.source_id,
        source.format,
        f"{source.rows:,}",
        f"{source.rejected:,}",
        f"{source.ingested_at:%Y-%m-%d %H:%M}",
        " ".join([source.path, *remarks]),
    )
