from dataclasses import asdict

import typer

from fleetgauge import analytics
from fleetgauge.analytics import AttributionGaps, Question, data_quality
from fleetgauge.app import wording
from fleetgauge.app.cli import output
from fleetgauge.app.cli.opening import open_warehouse
from fleetgauge.app.cli.parameters import (
    DEFAULT_WORKSPACE,
    DataDocsOption,
    JsonOption,
    WorkspaceOption,
)
from fleetgauge.app.findings import all_findings
from fleetgauge.app.wording import data_quality as words


def check(
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    as_json: JsonOption = False,
    data_docs: DataDocsOption = None,
) -> None:
    """Check freshness, gaps and coverage. Fails if a flaw in the data makes a figure wrong.

    Example: fleetgauge check
    """
    from fleetgauge.ingest import raw_coverage
    from fleetgauge.ingest.quality.built_tables import run_suites

    with open_warehouse(workspace) as warehouse:
        findings = all_findings(warehouse, run_suites(warehouse, data_docs))
        questions = analytics.questions(warehouse)
        gaps, trust = analytics.attribution_gaps(warehouse), data_quality.trust(warehouse)
        coverage = raw_coverage(warehouse.workspace)
        sources = warehouse.workspace.sources()
    failures = sum(finding.fails_check for finding in findings)
    is_simulated = any(source.simulated for source in sources)
    warnings = words.file_warnings(sources)
    if as_json:
        output.print_json(
            {
                "passed": not failures,
                "simulated": is_simulated,
                "findings": [asdict(finding) for finding in findings],
                "clusters": [asdict(each) for each in trust],
                "sources": [asdict(c) | {"age_hours": words.age_hours(c)} for c in coverage],
                "attribution": asdict(gaps),
                "questions": [asdict(question) for question in questions],
                "file_warnings": [{"file": path, "warning": text} for path, text in warnings],
            }
        )
    else:
        output.say_if_simulated(is_simulated)
        output.say(words.answer(findings, trust), "bold")
        for finding in findings:
            output.say(f"  {words.finding(finding)}")
        if warnings:
            output.say(
                f"  {wording.counted(len(warnings), 'warning')} at ingest; --json lists them."
            )
        if trust:
            output.say()
            output.print_table(words.TRUST, map(words.trust_row, trust))
        if coverage:
            output.say()
            output.print_table(words.COVERAGE, map(words.coverage_row, coverage))
        _print_gaps(gaps)
        _print_questions(questions)
    if data_docs:
        output.tell(f"The Data Docs are in {data_docs / 'index.html'}.")
    if failures:
        raise typer.Exit(1)


def _print_gaps(gaps: AttributionGaps) -> None:
    if gaps.interruptions or gaps.unexplained:
        output.say(f"\n{words.gaps(gaps)}", "bold")
    if gaps.remedies:
        output.print_table(words.REMEDIES, map(words.remedy_row, gaps.remedies))


def _print_questions(questions: list[Question]) -> None:
    for heading, lines in words.question_groups(questions).items():
        output.say(f"\n{heading}", "bold")
        for line in lines:
            output.say(f"  {line}")
