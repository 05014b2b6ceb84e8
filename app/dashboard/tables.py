"""Tables, shown the same way on every page, each with a download in which formulas stay text."""

import io
import re
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from fleetgauge.app.dashboard import written_numbers
from fleetgauge.warehouse.files.spreadsheet_text import write_csv

MOST_ROWS_SHOWN = 1_000
MISSING = "\N{EN DASH}"
_COUNT, _SIMULATED = "tables_shown", "tables_are_simulated"


def begin_page(*, simulated: bool) -> None:
    st.session_state.update({_COUNT: 0, _SIMULATED: simulated})


def show_table(header: Sequence[str], rows: Sequence[Sequence[object]], name: str = "") -> None:
    """A table as app/wording gives it. Figures written as text, such as 1,234, sort as numbers."""
    if rows:
        frame = pd.DataFrame(rows, columns=list(header))
        show_frame(frame, name or f"by {header[0]}", written=True)


def show_frame(
    frame: pd.DataFrame,
    name: str,
    *,
    formats: Mapping[str, str] | None = None,
    total: int | None = None,
    written: bool = False,
    **options: Any,
) -> Any:
    """Show the first MOST_ROWS_SHOWN rows, and offer them all as `name`.csv.

    `formats` gives columns a format of st.column_config.NumberColumn, such as "%,.0f" or "percent".
    `total` is the number of rows before the query's limit. `written` says that text may be
    figures. `options` go to st.dataframe, whose result is returned.
    """
    shown = frame.head(MOST_ROWS_SHOWN)
    columns = {
        column: st.column_config.NumberColumn(format=spec)
        for column, spec in (formats or {}).items()
    } | options.pop("column_config", {})
    options = {"hide_index": True, "placeholder": MISSING, "lazy": False, **options}
    result = st.dataframe(_sortable(shown) if written else shown, column_config=columns, **options)
    count = st.session_state[_COUNT] = st.session_state.get(_COUNT, 0) + 1
    with st.container(horizontal=True, vertical_alignment="center"):
        st.download_button(
            "Download CSV",
            partial(as_csv, frame, written=written),
            _file_name(name),
            "text/csv",
            key=f"download{count}",
            on_click="ignore",
            type="tertiary",
            icon=":material/download:",
        )
        if (total := max(total or 0, len(frame))) > len(shown):
            held = "all" if total == len(frame) else f"the first {len(frame):,}"
            st.caption(f"The first {len(shown):,} of {total:,} rows. The download has {held}.")
    return result


def as_csv(frame: pd.DataFrame, *, written: bool = False) -> bytes:
    """With a byte order mark, without which Excel misreads UTF-8."""
    columns = [
        [
            None if is_missing else _cell(value)
            for value, is_missing in zip(column.astype(object), column.isna(), strict=True)
        ]
        for _, column in frame.items()
    ]
    if written:
        columns = [written_numbers.bare(column) for column in columns]
    stream = io.StringIO()
    write_csv(stream, [str(name) for name in frame.columns], zip(*columns, strict=True))
    return stream.getvalue().encode("utf-8-sig")


def _cell(value: object) -> object:
    """What is no number is text, and so is checked for a formula."""
    return value if pd.api.types.is_number(value) else str(value)


def _sortable(frame: pd.DataFrame) -> Any:
    """Numbers to sort by, under the text that is shown."""
    keys = {name: written_numbers.sort_keys(list(column)) for name, column in frame.items()}
    if not any(keys.values()) or not frame.columns.is_unique:
        return frame
    values, texts = frame.copy(), {}
    for name, numbers in keys.items():
        if numbers:
            values[name] = pd.Series(numbers, frame.index, dtype=float)
            texts[name] = dict(zip(numbers, frame[name], strict=True)).get
    styled = values.style.format(texts, na_rep=MISSING)  # type: ignore[arg-type]
    return styled.format(str, subset=[name for name in frame if name not in texts], na_rep=MISSING)


def _file_name(name: str) -> str:
    words = re.findall(r"[a-z0-9]+", name.lower())[:8]
    simulated = ["simulated"] if st.session_state.get(_SIMULATED) else []
    return "-".join([*simulated, *words] or ["table"]) + ".csv"
