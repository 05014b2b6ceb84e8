"""How long does the hardware last, and whose lasts least?"""

from dataclasses import replace

import streamlit as st

from fleetgauge.analytics import Scope
from fleetgauge.analytics.survival import Selection, scorecard, survival
from fleetgauge.analytics.survival.loading import columns_of, kinds_present
from fleetgauge.analytics.survival.selection import KINDS
from fleetgauge.app import wording
from fleetgauge.app.dashboard.notices import NODE_EXPORTS, by_cluster, show_empty
from fleetgauge.app.document import as_streamlit
from fleetgauge.app.document.as_streamlit import labelled
from fleetgauge.app.document.blocks import Heading
from fleetgauge.app.topics.survival import lifetimes
from fleetgauge.app.topics.survival.scorecard import blocks as scorecard_blocks
from fleetgauge.app.topics.survival.terms import conditions
from fleetgauge.warehouse import Warehouse

_USUALLY_BY = "manufacturer"


def show(warehouse: Warehouse, scope: Scope) -> None:
    st.title("Survival", anchor=False)
    if not (kinds := kinds_present(warehouse)):
        show_empty("Nothing to follow yet.", KINDS["nodes"], *NODE_EXPORTS)
        return
    first, second, third, fourth = st.columns(4)
    kind = first.selectbox(
        labelled("--units", "Units"),
        kinds,
        format_func=lambda k: k.capitalize().replace("pu", "PU"),
    )
    columns = columns_of(warehouse, kind)
    usual = columns.index(_USUALLY_BY) if _USUALLY_BY in columns else None
    by = second.selectbox(labelled("--by", "Compare by"), columns, usual, placeholder="Nothing")
    reference = third.text_input(
        labelled("--reference", "Against"),
        key=f"against_{kind}_{by}",
        placeholder="The first group",
        disabled=not by,
    )
    where = fourth.text_input(
        labelled("--where", "Only"), key=f"only_{kind}", placeholder="column=value"
    )
    if kind == "lifetimes":
        st.caption("The filters don't apply to a lifetimes table, which is apart from the fleet.")
        scope = Scope()
    else:
        scope = by_cluster(warehouse, scope, "survival; compare by platform instead")
    selection = Selection(kind, scope, conditions([where] if where else None))
    with st.spinner("Fitting"):
        found = survival(warehouse, selection, by=by, reference=reference or None)
    # A real lifetimes table may stand beside a simulated fleet, so the result decides.
    if found.simulated:
        st.info(wording.SIMULATED)
    as_streamlit.show(lifetimes.curves(found))
    if found.overall:
        card = scorecard(warehouse, selection, [by] if by and kind == "lifetimes" else ())
        card = replace(card, notes=[note for note in card.notes if note not in found.notes])
        as_streamlit.show([Heading("Scorecard"), *scorecard_blocks(card), *lifetimes.by_age(found)])


def prepare(warehouse: Warehouse, scope: Scope) -> None:
    kinds = kinds_present(warehouse)
    if kinds and kinds[0] != "lifetimes":
        by = _USUALLY_BY if _USUALLY_BY in columns_of(warehouse, kinds[0]) else None
        survival(warehouse, Selection(kinds[0], scope), by=by, reference=None)
        scorecard(warehouse, Selection(kinds[0], scope), ())
