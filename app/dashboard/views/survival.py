"""How long does the hardware last, and whose lasts least?"""

import streamlit as st

from fleetgauge.analytics import Scope
from fleetgauge.analytics.survival import Lives, Selection, Survival, scorecard, survival
from fleetgauge.analytics.survival.loading import columns_of, kinds_present
from fleetgauge.analytics.survival.selection import KINDS
from fleetgauge.app import wording
from fleetgauge.app.charts.survival import GROUP_COLOURS, curves_chart, hazard_chart, ratios_chart
from fleetgauge.app.dashboard.notices import NODE_EXPORTS, by_cluster, show_empty
from fleetgauge.app.dashboard.tables import show_table
from fleetgauge.app.document.streamlit_text import plain
from fleetgauge.app.wording import survival as survival_wording
from fleetgauge.warehouse import Warehouse

_MOST_RATIOS_DRAWN = 25
_USUALLY_BY = "manufacturer"


def show(warehouse: Warehouse, scope: Scope) -> None:
    st.title("Survival", anchor=False)
    if not (kinds := kinds_present(warehouse)):
        show_empty("Nothing to follow yet.", KINDS["nodes"].replace("`", ""), *NODE_EXPORTS)
        return
    first, second = st.columns(2)
    kind = first.selectbox("Units", kinds, format_func=lambda k: k.capitalize().replace("pu", "PU"))
    columns = columns_of(warehouse, kind)
    usual = columns.index(_USUALLY_BY) if _USUALLY_BY in columns else None
    by = second.selectbox("Compare by", columns, index=usual, placeholder="Nothing")
    selection = _selection(warehouse, kind, scope)
    with st.spinner("Fitting"):
        found = _survival(warehouse, selection, by)
    if found.simulated:
        st.info(wording.SIMULATED)
    for note in found.notes:
        st.warning(plain(note))
    if found.overall:
        _curves(found, found.overall)
        _scorecard(warehouse, selection, by, found.notes)
        _age(found, found.overall)


def prepare(warehouse: Warehouse, scope: Scope) -> None:
    kinds = kinds_present(warehouse)
    if kinds and kinds[0] != "lifetimes":
        by = _USUALLY_BY if _USUALLY_BY in columns_of(warehouse, kinds[0]) else None
        _survival(warehouse, Selection(kinds[0], scope), by)
        scorecard(warehouse, Selection(kinds[0], scope), ())


def _selection(warehouse: Warehouse, kind: str, scope: Scope) -> Selection:
    if kind == "lifetimes":
        st.caption(
            "The filters don't apply to a lifetimes table, which is not of the fleet's records."
        )
        return Selection(kind)
    return Selection(kind, by_cluster(warehouse, scope, "survival; compare by platform instead"))


def _survival(warehouse: Warehouse, selection: Selection, by: str | None) -> Survival:
    return survival(warehouse, selection, by=by)


def _clock(found: Survival) -> str:
    return "Age" if found.ages_known else "Time watched"


def _curves(found: Survival, overall: Lives) -> None:
    for answer in filter(None, (survival_wording.comparison(found), overall.statement)):
        st.markdown(f"**{plain(answer)}**")
    st.caption(plain(survival_wording.totals(found, overall)))
    largest = sorted(found.groups, key=lambda lives: -lives.units)[: len(GROUP_COLOURS)]
    drawn = [lives for lives in found.groups if lives in largest]
    st.altair_chart(curves_chart(drawn, found.by, _clock(found)))
    some = f" The {len(drawn)} largest groups are drawn." if drawn != found.groups else ""
    st.caption(f"Kaplan-Meier curves to each unit's first failure, with 95% bands.{some}")
    _table(survival_wording.groups_table(found))
    if found.cox and found.cox_statement:
        st.caption(plain(found.cox_statement))


def _scorecard(warehouse: Warehouse, selection: Selection, by: str | None, said: list[str]) -> None:
    card = scorecard(warehouse, selection, [by] if by and selection.kind == "lifetimes" else ())
    st.subheader("Scorecard", anchor=False)
    for answer in survival_wording.scorecard_answers(card):
        st.markdown(f"**{plain(answer)}**")
    tables = survival_wording.scorecard_tables(card)
    titles = [plain(table.title) for table in tables]
    chosen = st.radio("Scores", titles, horizontal=True, label_visibility="collapsed")
    for title, table, scores in zip(titles, tables, card.dimensions.values(), strict=True):
        if title == chosen:
            if any(score.ratio and score.ratio.value for score in scores[:_MOST_RATIOS_DRAWN]):
                st.altair_chart(ratios_chart(scores[:_MOST_RATIOS_DRAWN]))
            _table(table)
    notes = [note for note in card.notes if note not in said]
    st.caption(plain(" ".join([survival_wording.SCORECARD_KEY, *notes])))


def _age(found: Survival, overall: Lives) -> None:
    if overall.weibull:
        st.subheader(f"Failure rate by {_clock(found).lower()}", anchor=False)
        st.altair_chart(hazard_chart(overall.weibull, _clock(found)))
        st.caption(
            "A rate that falls with age is infant mortality, and one that rises is wear-out, "
            "unless the date explains it. The fit allows for changes that came with the date."
        )
    for table in survival_wording.detail_tables(found):
        st.subheader(plain(table.title), anchor=False)
        _table(table)


def _table(table: survival_wording.Table) -> None:
    show_table(table.header, table.rows, table.title)
