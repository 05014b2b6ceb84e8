"""Can the figures be trusted, and what is missing? It shows what `check` and `sources` print."""

from collections.abc import Sequence
from itertools import chain, islice

import streamlit as st

from fleetgauge import analytics
from fleetgauge.analytics import Scope
from fleetgauge.app.dashboard.notices import begin, show_empty
from fleetgauge.app.document import as_streamlit
from fleetgauge.app.document.blocks import Heading, long_table
from fleetgauge.app.topics.data_quality import checkup, files
from fleetgauge.ingest.quality.built_tables import run_suites
from fleetgauge.warehouse import DataError, Warehouse, Workspace
from fleetgauge.warehouse.store.manifest import Source
from fleetgauge.warehouse.store.rejects import rejects_of
from fleetgauge.warehouse.store.superseding import superseded
from fleetgauge.warehouse.workspace.failed_expectations import saved_failures

_MOST_REJECTS = 10_000


def show(warehouse: Warehouse, scope: Scope) -> None:
    begin("Data quality", warehouse)
    sources = warehouse.workspace.sources()
    if not sources:
        show_empty("Nothing has been ingested yet.", "job records first", "fleetgauge pull slurm")
        as_streamlit.show([checkup.questions(analytics.questions(warehouse))])
        return
    st.caption("This page covers all the data, whatever the sidebar's filters say.")
    if (failures := saved_failures(warehouse)) is None:
        failures = run_suites(warehouse)
    as_streamlit.show(checkup.blocks(checkup.gather(warehouse, failures)))
    _rejects(warehouse.workspace, sources)
    older = {source_id for _, source_id in superseded(sources)}
    newest_first = long_table(sources[::-1], lambda some: files.stored(some, older))
    as_streamlit.show([Heading("Ingested files"), newest_first])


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
        first = list(islice(rejects, _MOST_REJECTS))
    except DataError as error:
        st.error(as_streamlit.message(str(error)))
    else:
        as_streamlit.show([long_table(first, files.rejected, sum(s.rejected for s in chosen))])
