"""What a page says around its figures: what is missing, and which filter it skips."""

import streamlit as st

from fleetgauge.analytics import Scope
from fleetgauge.analytics.platforms import as_cluster
from fleetgauge.analytics.scope import has_simulated_files, is_simulated
from fleetgauge.app import wording
from fleetgauge.app.document.as_streamlit import message
from fleetgauge.app.document.streamlit_text import plain
from fleetgauge.warehouse import Warehouse

JOB_EXPORTS = (
    "fleetgauge pull slurm    # on a host with sacct",
    "fleetgauge ingest sacct.psv events.psv",
)
NODE_EXPORTS = (
    "fleetgauge pull slurm    # on a host with sacct",
    "fleetgauge ingest inventory.csv faults.csv",
)


def begin(title: str, warehouse: Warehouse, scope: Scope | None = None) -> None:
    """A page with no scope shows all the data, so any simulated file gets it the label."""
    st.title(title, anchor=False)
    if is_simulated(warehouse, scope.cluster) if scope else has_simulated_files(warehouse):
        st.info(wording.SIMULATED)


def show_first_steps() -> None:
    needs = "job records that hold GPUs, or an inventory with faults or interruptions"
    show_empty("There are no figures yet.", needs, *JOB_EXPORTS)


def show_empty(what: str, ingest: str, *commands: str) -> None:
    """In place of figures that the data can't give.

    >>> show_empty("No upgrade is on record.", "a firmware table", "fleetgauge ingest firmware.csv")
    """
    st.info(f"**{plain(what)}** {message(f'Ingest {ingest}.')}", icon=":material/upload_file:")
    if commands:
        st.code("\n".join(commands), language="bash", wrap_lines=True)


def on_all_platforms(scope: Scope, what: str) -> Scope:
    """The scope for an analysis that can't honour the platform filter, having said so."""
    if scope.platform is not None:
        st.warning(
            plain(f"The platform filter ({scope.platform}) does not apply to {what}."),
            icon=":material/filter_alt_off:",
        )
    return scope.on_all_platforms()


def by_cluster(warehouse: Warehouse, scope: Scope, what: str) -> Scope:
    """Like `on_all_platforms`, but a platform that is one whole cluster is honoured as that."""
    return as_cluster(warehouse, scope) or on_all_platforms(scope, what)
