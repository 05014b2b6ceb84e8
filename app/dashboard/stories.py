"""One interruption or node as a timeline, and the log lines behind each record."""

from dataclasses import replace

import streamlit as st

from fleetgauge import analytics
from fleetgauge.analytics import Scope, Story
from fleetgauge.analytics.causes.attribution import find_interruption
from fleetgauge.app import wording
from fleetgauge.app.dashboard import address
from fleetgauge.app.dashboard.corrections import show_correction_form
from fleetgauge.app.document import as_streamlit
from fleetgauge.app.document.blocks import Verdict
from fleetgauge.app.document.streamlit_text import plain
from fleetgauge.app.topics.interruptions.story import blocks, headline, message
from fleetgauge.warehouse import Warehouse

_PAGE = "interruptions"


def show_interruption(warehouse: Warehouse, known_id: str, listing: address.Changes) -> None:
    """`listing` is the address of the list that it was opened from."""
    if (found := find_interruption(warehouse, known_id)) is None:
        raise address.AddressError("id", "no interruption has that id")
    story = analytics.explain(warehouse, found.interruption_id, kind="interruption")
    own = {**listing, "id": found.interruption_id}
    line = address.read_number("line", 10**12)
    with st.container(horizontal=True, gap="xsmall"):
        address.link(_PAGE, "Back to the list", listing, icon=":material/arrow_back:")
        if line:
            address.link(_PAGE, "Back to the timeline", own, icon=":material/arrow_back:")
        elif found.node:
            node = {"in": found.cluster, "node": found.node}
            address.link("fleet_map", f"History of {found.node}", node, icon=":material/dns:")
    if line:
        _log_lines(warehouse, story, line, own)
        return
    if pick := as_streamlit.show(blocks(story)):
        event = story.timeline[pick["index"]]
        if event.source_id and event.line:
            address.go(_PAGE, own | {"source": event.source_id, "line": event.line})
        st.info("That record was worked out from others, and has no line of its own.")
    show_correction_form(warehouse, found)


def show_node(warehouse: Warehouse, scope: Scope, node: str) -> None:
    query = "from dim_nodes where node = ? and cluster = coalesce(?::varchar, cluster)"
    if len(warehouse.rows(query, [node, scope.cluster])) != 1:
        raise address.AddressError("node", "that names no one node")
    story = analytics.explain(warehouse, node, scope, "node")
    if pick := as_streamlit.show(blocks(replace(story, timeline=story.timeline[::-1]))):
        address.go(_PAGE, pick)
    if not story.timeline:
        st.caption("Nothing is on record for it in this period.")


def _log_lines(warehouse: Warehouse, story: Story, line: int, own: address.Changes) -> None:
    from fleetgauge.ingest.text.excerpts import NoExcerptError, excerpt

    # Only a line of this story can be asked for, so an address can't page through a file.
    placed = {(e.source_id, e.line): e for e in story.timeline if e.source_id and e.line}
    if (event := placed.get((address.read("source") or "", line))) is None:
        raise address.AddressError("line", "that is no record of this interruption")
    as_streamlit.show([Verdict(headline(story))])
    st.markdown(f"**{event.occurred_at:%Y-%m-%d %H:%M:%S} UTC**, {event.kind.replace('_', ' ')}:")
    st.code(message(event), language=None, wrap_lines=True)
    st.markdown(f"**Line {line:,} of** {plain(event.path or wording.UNKNOWN)}")
    source = next(
        (s for s in warehouse.workspace.sources() if s.source_id == event.source_id), None
    )
    try:
        if source is None:
            raise NoExcerptError("the file has since been replaced or forgotten")
        lines = excerpt(source, line)
    except NoExcerptError as reason:
        st.info(plain(f"The lines around it can't be shown, as {reason}."))
    else:
        width = len(str(lines[-1][0])) if lines else 0
        # As a diff, the record's own line stands out.
        listing = (f"{'>' if n == line else ' '} {n:>{width}}  {text}" for n, text in lines)
        st.code("\n".join(listing), language="diff", wrap_lines=True)
    places = list(placed)
    at = places.index((event.source_id or "", line))
    with st.container(horizontal=True):
        for label, step in (("Earlier record", -1), ("Later record", 1)):
            if 0 <= at + step < len(places):
                other, number = places[at + step]
                address.link(_PAGE, label, {**own, "source": other, "line": number})
