"""Charts and tables that lead somewhere when clicked."""

from typing import Any

import altair as alt
import pandas as pd
import streamlit as st

from fleetgauge.app.dashboard.address import view_key
from fleetgauge.app.dashboard.tables import show_frame
from fleetgauge.app.document.chart_style import PICK


def clicked_mark(chart: alt.Chart | alt.LayerChart, name: str) -> dict[str, Any] | None:
    """Draw a chart made with `style.pickable`, and give the fields of the mark that was clicked."""
    state = st.altair_chart(chart, key=view_key(name), on_select="rerun", selection_mode=PICK)
    marks = state["selection"].get(PICK)
    return dict(marks[0]) if marks else None


def clicked_row(frame: pd.DataFrame, name: str, **options: Any) -> int | None:
    """Show a table, and give the position of the row that was clicked."""
    # A selection is a position, so it must not outlive the rows either.
    rows = pd.util.hash_pandas_object(frame.astype(str)).sum()
    selection = show_frame(
        frame,
        name,
        key=view_key(f"{name}{rows}"),
        on_select="rerun",
        selection_mode=["single-row", "single-cell"],
        **options,
    )["selection"]
    return next(iter([*selection["rows"], *(row for row, _ in selection["cells"])]), None)
