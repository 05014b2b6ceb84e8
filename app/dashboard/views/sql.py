"""Any other question: one read-only SELECT."""

import pandas as pd
import streamlit as st

from fleetgauge.analytics import Scope
from fleetgauge.app import wording
from fleetgauge.app.cookbook import recipes
from fleetgauge.app.dashboard.tables import show_frame
from fleetgauge.app.document.streamlit_text import plain
from fleetgauge.warehouse import QueryError, Warehouse
from fleetgauge.warehouse.query.limited_query import QueryLimits, QueryResult, limited_query
from fleetgauge.warehouse.query.table_list import published_tables

_LIMITS = QueryLimits()
_EXACT_IN_A_BROWSER = 2**53


def show(warehouse: Warehouse, scope: Scope) -> None:
    st.title("SQL", anchor=False)
    sources = warehouse.rows("select distinct simulated from dim_sources")
    if not sources:
        st.info("The tables are empty. Ingest job records first, with `fleetgauge pull slurm`.")
    elif any(source["simulated"] for source in sources):
        st.info(wording.SIMULATED)
    _choose_recipe()
    with st.form("sql_form", border=False):
        query = st.text_area(
            "Query",
            key="sql_query",
            height=220,
            placeholder="select * from mart_reliability_weekly order by week desc",
        )
        is_asked = st.form_submit_button("Run", type="primary")
    st.html("<style>.st-key-sql_query textarea {font-family: monospace}</style>")
    st.caption(
        f"One read-only SELECT in DuckDB's SQL, for up to {_LIMITS.seconds:g} s, "
        f"{_LIMITS.rows:,} rows and {_LIMITS.memory_mb:,} MB of memory. The sidebar's filters "
        "don't apply here. Times are UTC."
    )
    if is_asked:
        _run(warehouse, query)
    _list_tables(warehouse)


def _choose_recipe() -> None:
    by_question = {recipe.question: recipe for recipe in recipes()}

    def take_query() -> None:
        if recipe := by_question.get(st.session_state["sql_recipe"]):
            st.session_state["sql_query"] = recipe.query

    question = st.selectbox(
        "Start from a question",
        list(by_question),
        index=None,
        placeholder="Choose one from the cookbook, or write your own below",
        key="sql_recipe",
        on_change=take_query,
    )
    if question:
        st.caption(by_question[question].remark)


def _run(warehouse: Warehouse, query: str) -> None:
    try:
        with st.spinner("Running"):
            result = limited_query(warehouse, query, _LIMITS)
    except QueryError as error:
        st.error(plain(str(error)))
        return
    if result.is_cut_short:
        st.warning(
            f"These are only the first {len(result.rows):,} rows. For all of them, use "
            "`fleetgauge sql QUERY --format csv`."
        )
    else:
        st.markdown(f"**{wording.counted(len(result.rows), 'row')}**")
    show_frame(_frame(result), "query")


def _frame(result: QueryResult) -> pd.DataFrame:
    """Whole numbers stay whole beside a null, and become text where a browser would round them."""
    columns = {}
    for position, name in enumerate(result.columns):
        cells = [row[position] for row in result.rows]
        if any(isinstance(cell, int) and abs(cell) > _EXACT_IN_A_BROWSER for cell in cells):
            cells = [None if cell is None else str(cell) for cell in cells]
        is_whole = any(type(cell) is int for cell in cells)
        columns[name] = pd.Series(cells, dtype="Int64" if is_whole else None)
    return pd.DataFrame(columns)


@st.fragment
def _describe(columns: dict[str, list[tuple[str, str, str]]]) -> None:
    """A fragment, so that looking up a column leaves the result on the page."""
    name = st.selectbox("Columns of", list(columns), index=None, placeholder="Choose a table")
    if name:
        show_frame(pd.DataFrame(columns[name], columns=["Column", "Type", "Meaning"]), name)


def _list_tables(warehouse: Warehouse) -> None:
    st.subheader("Tables", anchor=False)
    listed = published_tables(warehouse)
    _describe({table.name: table.columns for table in listed})
    rows = [(table.name, table.rows, table.description) for table in listed]
    frame = pd.DataFrame(rows, columns=["Table", "Rows", "Holds"])
    show_frame(frame, "tables", formats={"Rows": "%,d"})
    st.caption("`fleetgauge docs` serves the full catalogue, with each model's SQL and lineage.")
