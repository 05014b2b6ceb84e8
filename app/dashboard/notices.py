"""What a page says around its figures: the answer, what is missing, and which filter it skips."""

from collections.abc import Iterable

import streamlit as st

from fleetgauge.analytics import Note, Scope
from fleetgauge.app import wording
from fleetgauge.app.dashboard.text import plain


def show_empty(what: str, ingest: str, *commands: str) -> None:
    """In place of figures that the data can't give.

    >>> show_empty("No upgrade is on record.", "a firmware table", "fleetgauge ingest firmware.csv")
    """
    st.info(f"**{plain(what)}** {plain(f'Ingest {ingest}.')}", icon=":material/upload_file:")
    if commands:
        st.code("\n".join(commands), language="bash", wrap_lines=True)


def show_answer(sentence: str) -> None:
    st.markdown(f"**{plain(sentence)}**")


def show_notes(notes: Iterable[Note]) -> None:
    for note in notes:
        st.warning(plain(wording.note(note)))


def on_all_platforms(scope: Scope, what: str) -> Scope:
    """The scope for an analysis that can't honour the platform filter, having said so."""
    if scope.platform is not None:
        st.warning(
            plain(f"The platform filter ({scope.platform}) does not apply to {what}."),
            icon=":material/filter_alt_off:",
        )
    return scope.on_all_platforms()
