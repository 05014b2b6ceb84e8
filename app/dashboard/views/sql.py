"""Any other question: one read-only SELECT."""

from functools import partial

import streamlit as st

from fleetgauge.analytics import Scope
from fleetgauge.app import wording
from fleetgauge.app.cookbook import recipes
from fleetgauge.app.dashboard.notices import begin
from fleetgauge.app.document import as_streamlit, cells
from fleetgauge.app.document.blocks import Caveat, Table, Verdict, long_table
from fleetgauge.app.document.streamlit_text import plain
from fleetgauge.app.topics.sql.result import no_rows, table
from fleetgauge.warehouse import QueryError, Warehouse
from fleetgauge.warehouse.query.limited_query import QueryLimits, limited_query
from fleetgauge.warehouse.query.table_list import published_tables

_LIMITS = QueryLimits()


def show(warehouse: Warehouse, scope: Scope) -> None:
    begin("SQL", warehouse)
    if not warehouse.rows("from dim_sources limit 1"):
        st.info("The tables are empty. Ingest job records first, with `fleetgauge pull slurm`.")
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
    count = wording.counted(len(result.rows), "row")
    said: Verdict | Caveat = Verdict(count if result.rows else no_rows(result.columns))
    if result.is_cut_short:
        way_out = "For all of them, use `fleetgauge sql QUERY --format csv`."
        said = Caveat(f"These are only the first {count}. {way_out}")
    as_streamlit.show([said, long_table(result.rows, partial(table, result.columns))])


@st.fragment
def _describe(columns: dict[str, list[tuple[str, str, str]]]) -> None:
    """A fragment, so that looking up a column leaves the result on the page."""
    name = st.selectbox("Columns of", list(columns), index=None, placeholder="Choose a table")
    if name:
        as_streamlit.show([Table("", ("Column", "Type", "Meaning"), columns[name], name=name)])


def _list_tables(warehouse: Warehouse) -> None:
    st.subheader("Tables", anchor=False)
    listed = published_tables(warehouse)
    _describe({each.name: each.columns for each in listed})
    rows = [(each.name, cells.whole(each.rows), each.description) for each in listed]
    note = "`fleetgauge docs` serves the full catalogue, with each model's SQL and lineage."
    as_streamlit.show([Table("", ("Table", "Rows", "Holds"), rows, note=note, name="tables")])
