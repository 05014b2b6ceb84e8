"""What is slow, rather than broken? Each module here is a section: `show(warehouse, scope)`."""

import streamlit as st

from fleetgauge.analytics import Scope
from fleetgauge.analytics.scope import is_simulated
from fleetgauge.app import wording
from fleetgauge.app.performance_topics import find_topics
from fleetgauge.warehouse import Warehouse


def show(warehouse: Warehouse, scope: Scope) -> None:
    st.title("Performance", anchor=False)
    if is_simulated(warehouse, scope.cluster):
        st.info(wording.SIMULATED)
    # Only the chosen section is worked out.
    sections = {name.capitalize(): module for name, module in find_topics(__name__).items()}
    if chosen := st.radio("Topic", list(sections), horizontal=True, label_visibility="collapsed"):
        sections[chosen].show(warehouse, scope)
