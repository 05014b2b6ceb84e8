"""Which hardware should come out, and do repairs hold?"""

import streamlit as st

from fleetgauge.analytics import Scope
from fleetgauge.analytics.actions import blind_spots
from fleetgauge.analytics.hardware.links import link_health
from fleetgauge.analytics.hardware.memory import memory_health
from fleetgauge.analytics.hardware.offenders import repeat_offenders
from fleetgauge.analytics.hardware.repairs import repairs
from fleetgauge.app.dashboard import address
from fleetgauge.app.dashboard.action_list import actions_in, show_actions
from fleetgauge.app.dashboard.notices import (
    NODE_EXPORTS,
    begin,
    by_cluster,
    show_answer,
    show_empty,
)
from fleetgauge.app.dashboard.tables import show_table
from fleetgauge.app.document.streamlit_text import plain
from fleetgauge.app.wording import hardware as hardware_wording
from fleetgauge.app.wording import link as link_wording
from fleetgauge.app.wording import memory as memory_wording
from fleetgauge.warehouse import Warehouse

_MOST_COMMANDS = 200


def show(warehouse: Warehouse, scope: Scope) -> None:
    begin("Hardware", warehouse, scope)
    if not warehouse.rows("from dim_clusters"):
        needs = f"{hardware_wording.NEEDS_FAULTS}; for memory and links, DCGM's telemetry"
        show_empty("No node is on record.", needs, *NODE_EXPORTS, "fleetgauge pull prometheus URL")
        return
    sections = {
        "Repeat offenders": _offenders,
        "Repairs": _repairs,
        "Memory": _memory,
        "NVLinks": _links,
    }
    chosen = address.choose_section(["Actions", *sections])
    if chosen in sections:
        sections[chosen](warehouse, by_cluster(warehouse, scope, "this section"))
    else:
        _actions(warehouse, scope)


def _actions(warehouse: Warehouse, scope: Scope) -> None:
    found = actions_in(warehouse, scope)
    show_answer(hardware_wording.actions_answer(found))
    st.caption("As of the newest records, whatever the period.")
    for sentence in blind_spots(warehouse, scope.cluster):
        st.warning(plain(sentence))
    show_actions(found, "actions", with_evidence=True)
    if lines := [each.command for each in found if each.command]:
        rest = f" The first {_MOST_COMMANDS}; the download has all." * (len(lines) > _MOST_COMMANDS)
        st.caption(f"To review and run yourself.{rest}")
        st.code("\n".join(lines[:_MOST_COMMANDS]), language="bash", wrap_lines=True)


def _offenders(warehouse: Warehouse, scope: Scope) -> None:
    found = repeat_offenders(warehouse, scope)
    show_answer(hardware_wording.offenders_answer(found))
    show_table(
        hardware_wording.OFFENDER_HEADER, hardware_wording.offender_rows(found), "repeat offenders"
    )


def _links(warehouse: Warehouse, scope: Scope) -> None:
    found = link_health(warehouse, scope.cluster, ("degraded", "suspect", "transient"))
    show_answer(link_wording.answer(found))
    st.caption("As of the newest records, whatever the period.")
    for sentence in link_wording.caveats(found):
        st.warning(plain(sentence))
    show_table(link_wording.PART_HEADER, link_wording.part_rows(found), "link parts")
    show_table(link_wording.LINK_HEADER, link_wording.link_rows(found.links), "links")


def _repairs(warehouse: Warehouse, scope: Scope) -> None:
    found = repairs(warehouse, scope)
    show_answer(hardware_wording.repairs_answer(found))
    if found.cycles:
        for name, fact in hardware_wording.repair_facts(found):
            st.caption(plain(f"{name}: {fact}."))
    show_table(hardware_wording.PHASE_HEADER, hardware_wording.phase_rows(found), "repair phases")
    show_table(hardware_wording.REFAIL_HEADER, hardware_wording.refail_rows(found), "failed again")


def _memory(warehouse: Warehouse, scope: Scope) -> None:
    found = memory_health(warehouse, scope)
    show_answer(memory_wording.answer(found))
    st.caption("The list is as of the newest records. The backtest follows the period.")
    for sentence in memory_wording.gaps(found):
        st.warning(plain(sentence))
    show_table(memory_wording.PART_HEADER, memory_wording.part_rows(found), "memory")
    if found.signatures:
        show_answer(memory_wording.backtest_answer(found))
        for name, fact in memory_wording.backtest_facts(found):
            st.caption(plain(f"{name}: {fact}."))
        show_table(
            memory_wording.SIGNATURE_HEADER,
            memory_wording.signature_rows(found),
            "memory signatures",
        )
