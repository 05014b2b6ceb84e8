"""The form that corrects an attribution, as `fleetgauge override` does."""

import streamlit as st

from fleetgauge import analytics
from fleetgauge.analytics import Interruption
from fleetgauge.analytics.causes.attribution import class_owners
from fleetgauge.app.dashboard.authors import ask_author, why_no_changes
from fleetgauge.app.dashboard.builds import rebuild
from fleetgauge.app.document.as_streamlit import message
from fleetgauge.warehouse import BuildError, UsageError, Warehouse
from fleetgauge.warehouse.workspace.catalogues import OWNERS

_VERDICTS = {"Dispute": "dispute", "Exclude": "exclude", "Undo its overrides": "reset"}
_APPLIED = "correction_was_applied"


def show_correction_form(warehouse: Warehouse, chosen: Interruption) -> None:
    if refusal := why_no_changes():
        st.caption(
            f"{refusal} To correct this attribution, run "
            f"`fleetgauge override {chosen.interruption_id}`."
        )
        return
    if st.session_state.pop(_APPLIED, False):
        st.success("The correction is saved in overrides.csv, and is in every figure.")
    names = sorted(class_owners(warehouse))
    with st.form(f"correct{chosen.interruption_id}"):
        st.markdown("**Correct this attribution**")
        first, second, third, fourth = st.columns(4)
        failure_class = first.selectbox("True class", names, index=None, placeholder="As it is")
        owner = second.selectbox("True owner", OWNERS, index=None, placeholder="That of its class")
        verdict = third.selectbox("Verdict", _VERDICTS, index=None, placeholder="It stands")
        merge_into = fourth.text_input("Duplicate of (id)").strip()
        left, right = st.columns([1, 3])
        author, reason = ask_author(left), right.text_input("Reason")
        if not st.form_submit_button("Save and rebuild"):
            return
    action = _VERDICTS.get(verdict or "")
    try:
        analytics.override(
            warehouse,
            chosen.interruption_id,
            author=author,
            reason=reason,
            failure_class=failure_class,
            owner=owner,
            merge_into=merge_into or None,
            exclude=action == "exclude",
            dispute=action == "dispute",
            reset=action == "reset",
        )
        with st.spinner("Saved to overrides.csv. Building the warehouse again."):
            rebuild(warehouse.workspace)
    except BuildError as error:
        st.error(message(f"The correction is saved, but not yet applied. {error}"))
    except UsageError as error:
        st.error(message(str(error)))
    else:
        st.session_state[_APPLIED] = True
        st.rerun()
