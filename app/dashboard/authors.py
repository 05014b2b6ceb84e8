"""Whether this visitor may change the workspace, and under what name."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fleetgauge.app.dashboard.access import is_read_only
from fleetgauge.app.serving.visitors import VISITOR_HEADER, Visitor

_VISITOR = "visitor"


def note_visitor() -> None:
    st.session_state[_VISITOR] = Visitor.from_header(st.context.headers.get(VISITOR_HEADER))


def why_no_changes() -> str | None:
    """A page that writes to the workspace shows this in place of its form."""
    if is_read_only():
        return "This dashboard is read-only."
    if not (_visitor().name or _visitor().names_self):
        return "The proxy has not said who you are, so you can't make changes here."
    return None


def ask_author(place: DeltaGenerator) -> str:
    """The form's field for a name. One that the proxy gave is shown, and can't be changed."""
    if name := _visitor().name:
        place.text_input("Your name", name, disabled=True)
        return name
    return place.text_input("Your name")


def _visitor() -> Visitor:
    """A page shown outside the frame is not being served to anyone."""
    visitor: Visitor = st.session_state.get(_VISITOR, Visitor(names_self=True))
    return visitor
