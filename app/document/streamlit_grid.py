"""Rows of cells in Streamlit's grid, which shows a figure's text and sorts by its value."""

import math
from collections.abc import Sequence
from typing import Any

import pandas as pd
import streamlit as st

from fleetgauge.app.document.cells import Cell, are_numbers, order_of, text_of

_MOST_ROWS_UNSCROLLED = 15
# Past 2**53 the grid shows an error in place of the text.
_LARGEST = 9e15
_MISSING = "\N{EN DASH}"


def show(header: Sequence[str], rows: Sequence[Sequence[Cell]], key: str | None) -> int | None:
    """With a key it takes clicks, and returns the position of the row that was clicked."""
    options: dict[str, Any] = {"hide_index": True, "placeholder": _MISSING, "lazy": False}
    if len(rows) <= _MOST_ROWS_UNSCROLLED:
        options["height"] = "content"
    if key:
        # A selection is a position, so it must not outlive the rows.
        options["key"] = f"{key}_{hash(tuple(text_of(cell) for row in rows for cell in row))}"
        options |= {"on_select": "rerun", "selection_mode": ["single-row", "single-cell"]}
    state = st.dataframe(_styled(header, rows), **options)
    if not key:
        return None
    selection = state["selection"]
    return next(iter([*selection["rows"], *(row for row, _ in selection["cells"])]), None)


def _styled(header: Sequence[str], rows: Sequence[Sequence[Cell]]) -> Any:
    values: dict[str, Any] = {}
    writers: dict[Any, Any] = {}
    for name, column in zip(header, zip(*rows, strict=True), strict=True):
        while name in values:
            name += " "
        if are_numbers(column):
            keys = _sort_keys(column)
            values[name] = pd.Series(keys, dtype=float)
            writers[name] = dict(zip(keys, map(text_of, column), strict=True)).get
        else:
            values[name] = [text_of(cell) for cell in column]
            writers[name] = str
    return pd.DataFrame(values).style.format(writers, na_rep=_MISSING)


def _sort_keys(column: Sequence[Cell]) -> list[float | None]:
    """The grid finds a text by its number, so no two texts share one. Words sort below figures."""
    orders = [
        None if order is None or math.isnan(order) else order for order in map(order_of, column)
    ]
    below = min((order for order in orders if order is not None), default=0) - 1
    pairs = [
        (below if order is None else order, text_of(cell))
        for cell, order in zip(column, orders, strict=True)
    ]
    keys, last = {}, -_LARGEST
    for order, text in sorted({pair for pair in pairs if pair[1]}):
        last = keys[order, text] = max(min(order, _LARGEST), math.nextafter(last, math.inf))
    return [keys.get(pair) for pair in pairs]
