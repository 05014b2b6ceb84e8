"""Can the figures be trusted, and what is missing?"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from fleetgauge import analytics
from fleetgauge.analytics import AttributionGaps, Finding, Question
from fleetgauge.analytics.data_quality import Trust, trust
from fleetgauge.analytics.suite_findings import all_findings
from fleetgauge.app import wording
from fleetgauge.app.document import cells
from fleetgauge.app.document.blocks import (
    Block,
    Details,
    Heading,
    Paragraph,
    Rows,
    SideBySide,
    Table,
    Verdict,
)
from fleetgauge.app.document.cells import Cell
from fleetgauge.ingest import Coverage, raw_coverage
from fleetgauge.warehouse import Warehouse
from fleetgauge.warehouse.workspace.failed_expectations import Failure

_HOURS_SHOWN_AS_HOURS = 72


@dataclass(frozen=True)
class Checkup:
    """Its fields are the keys of `check --json`."""

    passed: bool
    simulated: bool
    findings: list[Finding]
    clusters: list[Trust]
    sources: list[Coverage]
    attribution: AttributionGaps
    questions: list[Question]
    file_warnings: list[dict[str, str]]


def gather(warehouse: Warehouse, failures: Iterable[Failure]) -> Checkup:
    findings, files = all_findings(warehouse, failures), warehouse.workspace.sources()
    return Checkup(
        passed=not any(finding.fails_check for finding in findings),
        simulated=any(file.simulated for file in files),
        findings=findings,
        clusters=trust(warehouse),
        sources=raw_coverage(warehouse.workspace),
        attribution=analytics.attribution_gaps(warehouse),
        questions=analytics.questions(warehouse),
        file_warnings=[{"file": f.path, "warning": text} for f in files for text in f.warnings],
    )


def blocks(found: Checkup) -> list[Block]:
    major = [each for each in found.findings if each.affects_figures or each.fails_check]
    minor = [Paragraph(wording.note(each)) for each in found.findings if each not in major]
    return [
        Verdict(_answer(found), None if found.passed else "undecided"),
        *(Paragraph(f"{'Problem' if f.fails_check else 'Note'}: {wording.note(f)}") for f in major),
        Details(f"{wording.counted(len(minor), 'note')} beside the headline figures", minor),
        Table.of("", map(_trust_row, found.clusters), name="verdicts"),
        Table.of(
            "Freshness and gaps",
            map(_coverage_row, found.sources),
            note="Age is the time since the last record. A gap is a run of days with no record.",
        ),
        Table.of(
            "Warnings at ingest",
            ({"File": each["file"], "Warning": each["warning"]} for each in found.file_warnings),
            most_printed=3,
            rest="--json lists them",
        ),
        *_unknown_causes(found.attribution),
        questions(found.questions),
    ]


def questions(asked: Sequence[Question]) -> Block:
    groups = {
        "This data can answer": [q.question for q in asked if q.answerable],
        "To answer more": [f"{q.question} Ingest {q.needs}." for q in asked if not q.answerable],
    }
    return SideBySide(
        [[Heading(name), *map(Paragraph, lines)] for name, lines in groups.items() if lines]
    )


def age_hours(coverage: Coverage) -> float | None:
    if coverage.last_at is None:
        return None
    return (datetime.now(UTC) - coverage.last_at.replace(tzinfo=UTC)).total_seconds() / 3600


def _answer(found: Checkup) -> str:
    skewing = sum(each.fails_check and each.affects_figures for each in found.findings)
    own = sum(each.fails_check for each in found.findings) - skewing
    problems = [
        f"{wording.counted(skewing, 'problem')} in the data can skew the figures." * bool(skewing),
        f"The workspace's own suites show {wording.counted(own, 'problem')}." * bool(own),
    ]
    if any(problems):
        return " ".join(filter(None, problems))
    if unknown := [each.cluster for each in found.clusters if each.unknown_because]:
        return f"No record is wrong, but there are too few for a verdict on {', '.join(unknown)}."
    return "Nothing was found that makes a figure wrong."


def _trust_row(found: Trust) -> dict[str, Cell]:
    because = f": {wording.UNKNOWN_BECAUSE[found.unknown_because]}" if found.unknown_because else ""
    watched = cells.percent(found.watched_share, 1)
    return {"Cluster": found.cluster, "Watched": watched, "Target MTBI": found.verdict + because}


def _coverage_row(found: Coverage) -> dict[str, Cell]:
    gap = (
        f"{found.longest_gap_days:,} d from {found.longest_gap_from}"
        if found.longest_gap_from
        else ""
    )
    return {
        "Source": f"{found.format} ({found.cluster})" if found.cluster else found.format,
        "Files": cells.whole(found.files),
        "Rows": cells.whole(found.rows),
        "Rejected": cells.whole(found.rejected),
        "First": cells.when(found.first_at.date() if found.first_at else None),
        "Last (UTC)": cells.when(found.last_at),
        "Age": _age(age_hours(found)),
        "Longest gap": cells.Phrase(found.longest_gap_days, gap),
    }


def _age(hours: float | None) -> Cell:
    if hours is None:
        return ""
    text = f"{hours:.0f} h" if hours < _HOURS_SHOWN_AS_HOURS else f"{hours / 24:,.0f} d"
    return cells.Phrase(hours, "future" if hours < 0 else text)


def _unknown_causes(gaps: AttributionGaps) -> list[Block]:
    if not (gaps.interruptions or gaps.unexplained):
        return []
    text = f"{gaps.unattributed:,} of {wording.counted(gaps.interruptions, 'interruption')}"
    text += f" ({wording.percent(gaps.share, 1)}) unattributed" if gaps.share else " unattributed"
    if gaps.unexplained:
        text += f", and {wording.counted(gaps.unexplained, 'other stop')} unexplained"
    return [Heading("Stops with no known cause"), Paragraph(f"{text}."), remedies("", gaps)]


def remedies(title: str, gaps: AttributionGaps) -> Table:
    rows: Rows = (
        {
            "With no": remedy.missing,
            "Unattributed": cells.whole(remedy.unattributed),
            "Unexplained": cells.whole(remedy.unexplained),
            "To shrink it": remedy.advice.replace("`", ""),
        }
        for remedy in gaps.remedies
    )
    return Table.of(title, rows, name="missing inputs")
