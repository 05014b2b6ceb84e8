"""Can the figures be trusted, and what is missing? It shows what `check` and `sources` print."""

from collections.abc import Sequence
from dataclasses import astuple
from itertools import chain, islice

import pandas as pd
import streamlit as st

from fleetgauge import analytics
from fleetgauge.analytics import Scope, data_quality
from fleetgauge.app import wording
from fleetgauge.app.dashboard.notices import show_answer, show_empty
from fleetgauge.app.dashboard.tables import show_frame, show_table
from fleetgauge.app.document.streamlit_text import plain
from fleetgauge.app.findings import all_findings
from fleetgauge.app.wording import data_quality as words
from fleetgauge.ingest import raw_coverage
from fleetgauge.ingest.quality.built_tables import run_suites
from fleetgauge.warehouse import DataError, Warehouse, Workspace
from fleetgauge.warehouse.store.manifest import Source
from fleetgauge.warehouse.store.rejects import rejects_of
from fleetgauge.warehouse.workspace.failed_expectations import saved_failures

_MOST_REJECTS = 10_000


def show(warehouse: Warehouse, scope: Scope) -> None:
    st.title("Data quality", anchor=False)
    sources = warehouse.workspace.sources()
    if not sources:
        show_empty("Nothing has been ingested yet.", "job records first", "fleetgauge pull slurm")
        _questions(warehouse)
        return
    if any(source.simulated for source in sources):
        st.info(wording.SIMULATED)
    _findings(warehouse)
    st.subheader("Freshness and gaps", anchor=False)
    show_table(words.COVERAGE, [*map(words.coverage_row, raw_coverage(warehouse.workspace))])
    st.caption("Age is the time since the last record. A gap is a run of days with no record.")
    _attribution(warehouse)
    _questions(warehouse)
    _rejects(warehouse.workspace, sources)
    _files(sources)


def _findings(warehouse: Warehouse) -> None:
    if (failures := saved_failures(warehouse)) is None:
        failures = run_suites(warehouse)
    findings = all_findings(warehouse, failures)
    trust = data_quality.trust(warehouse)
    show_answer(words.answer(findings, trust))
    st.caption("This page covers all the data, whatever the sidebar's filters say.")
    for finding in findings:
        if finding.affects_figures or finding.fails_check:
            (st.warning if finding.fails_check else st.info)(plain(words.finding(finding)))
    if others := [wording.note(f) for f in findings if not (f.affects_figures or f.fails_check)]:
        with st.expander(f"{wording.counted(len(others), 'note')} beside the headline figures"):
            st.markdown("\n".join(f"- {plain(note)}" for note in others))

    if trust:
        show_table(words.TRUST, [*map(words.trust_row, trust)], "verdicts")


def _attribution(warehouse: Warehouse) -> None:
    gaps = analytics.attribution_gaps(warehouse)
    if gaps.interruptions or gaps.unexplained:
        st.subheader("Stops with no known cause", anchor=False)
        st.markdown(plain(f"{words.gaps(gaps)}."))
        show_table(words.REMEDIES, [*map(words.remedy_row, gaps.remedies)], "missing inputs")


def _questions(warehouse: Warehouse) -> None:
    questions = analytics.questions(warehouse)
    groups = words.question_groups(questions)
    for column, (heading, lines) in zip(st.columns(len(groups)), groups.items(), strict=True):
        column.subheader(heading, anchor=False)
        column.markdown("\n".join(f"- {line}" for line in lines))


def _rejects(workspace: Workspace, sources: Sequence[Source]) -> None:
    st.subheader("Rejected rows", anchor=False)
    spoiled = {source.source_id: source for source in reversed(sources) if source.rejected}
    if not spoiled:
        st.markdown("No row was rejected.")
        return
    choice = st.selectbox(
        "File",
        list(spoiled),
        index=None,
        placeholder="All files, the newest first",
        format_func=lambda key: f"{spoiled[key].path} ({spoiled[key].rejected:,} rejected)",
    )
    chosen = [spoiled[choice]] if choice else list(spoiled.values())
    try:
        rejects = chain.from_iterable(rejects_of(workspace, source) for source in chosen)
        rows = [astuple(reject) for reject in islice(rejects, _MOST_REJECTS)]
    except DataError as error:
        st.error(plain(str(error)))
        return
    frame = pd.DataFrame(rows, columns=["File", "Line", "Reason", "Text"]).astype({"Line": "Int64"})
    show_frame(frame, "rejected rows", total=sum(source.rejected for source in chosen))
    st.caption("They are in no figure. Mend the file, and ingest it again.")


def _files(sources: Sequence[Source]) -> None:
    if warnings := words.file_warnings(sources):
        st.subheader("Warnings at ingest", anchor=False)
        show_table(("File", "Warning"), warnings, "warnings")
    st.subheader("Ingested files", anchor=False)
    show_table(words.SOURCES, [words.source_row(source) for source in reversed(sources)], "files")
