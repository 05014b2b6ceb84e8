"""Blocks on a page of the dashboard."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import streamlit as st

from fleetgauge.app.document import as_csv, streamlit_grid
from fleetgauge.app.document.blocks import (
    MOST_ROWS,
    Block,
    Caveat,
    Chart,
    Details,
    Fact,
    Facts,
    Heading,
    Lines,
    Paragraph,
    Pick,
    SideBySide,
    Table,
    Verdict,
    code_spans,
)
from fleetgauge.app.document.chart_style import PICK
from fleetgauge.app.document.streamlit_text import plain

_MOST_CELLS = 200_000  # Streamlit refuses a styled table of over 262,144.
_MOST_LINES = 200
_MOST_TILES_IN_A_ROW = 5
_BANNERS = {"good": st.success, "undecided": st.warning, "bad": st.error}
_OPTION = re.compile(r"(?<![\w-])--[a-z][a-z-]*")


@dataclass
class _Page:
    is_simulated: bool = False
    widgets: int = 0
    labels: dict[str, str] = field(default_factory=dict)


def begin_page() -> None:
    st.session_state["page"] = _Page()


def mark_simulated() -> None:
    """The page's downloads then say so in their names."""
    _page().is_simulated = True


def labelled(option: str, label: str) -> str:
    """The label of the field that stands for a command's option. Messages then use the label."""
    _page().labels[option] = label
    return label


def message(text: str) -> str:
    """A sentence as Markdown, with its commands as code and its options named by their fields."""
    labels = _page().labels

    def name(option: re.Match[str]) -> str:
        return f"“{labels[option[0]]}”" if option[0] in labels else option[0]

    return "".join(
        f"`{piece}`" if is_code else plain(_OPTION.sub(name, piece), keep_ends=True)
        for piece, is_code in code_spans(text)
    )


def show(blocks: Iterable[Block]) -> Pick | None:
    """Returns what was clicked, if a table or chart takes clicks."""
    picks = [_show(block) for block in blocks]
    return next(filter(None, picks), None)


def _show(block: Block) -> Pick | None:
    match block:
        case Table() if block.rows:
            return _table(block)
        case Chart():
            return _chart(block)
        case Details() if block.blocks:
            with st.expander(plain(block.title)):
                return show(block.blocks)
        case SideBySide():
            return _side_by_side(block)
        case Facts():
            _facts(block.facts)
        case Lines() if block.lines:
            _lines(block)
        case Verdict() | Heading() | Paragraph() | Caveat() if block.text:
            _text(block)
    return None


def _text(block: Verdict | Heading | Paragraph | Caveat) -> None:
    text = message(block.text)
    match block:
        case Verdict():
            (_BANNERS[block.tone] if block.tone else st.markdown)(f"**{text}**")
        case Heading():
            st.subheader(text, anchor=False)
        case Caveat():
            st.warning(text)
        case Paragraph():
            (st.caption if block.kind == "note" else st.markdown)(text)


def _side_by_side(block: SideBySide) -> Pick | None:
    picks = []
    places = st.columns(block.widths or len(block.columns), gap="large")
    for place, blocks in zip(places, block.columns, strict=True):
        with place:
            picks.append(show(blocks))
    return next(filter(None, picks), None)


def _facts(facts: Sequence[Fact]) -> None:
    if tiles := [fact for fact in facts if fact.tile is not None]:
        places = st.columns(min(len(tiles), _MOST_TILES_IN_A_ROW))
        for position, fact in enumerate(tiles):
            with places[position % len(places)].container(border=True, height="stretch"):
                _tile(fact)
    if lines := [f"**{plain(f.label)}:** {message(f.line)}" for f in facts if f.tile is None]:
        st.markdown("  \n".join(lines))


def _tile(fact: Fact) -> None:
    target = fact.target
    st.metric(
        plain(fact.label) + f" ({fact.unit})" * bool(fact.unit),
        fact.tile,
        f"{target.gap} vs {target.text}" if target and target.gap else None,
        "inverse" if target and not target.is_higher_better else "normal",
        help=fact.meaning or None,
    )
    if fact.detail:
        st.caption(message(fact.detail))


def _lines(block: Lines) -> None:
    is_cut = len(block.lines) > _MOST_LINES
    if title := block.title + f" (the first {_MOST_LINES} of {len(block.lines):,})" * is_cut:
        st.caption(plain(title))
    st.code("\n".join(block.lines[:_MOST_LINES]), language=block.language, wrap_lines=True)


def _chart(chart: Chart) -> Pick | None:
    _title(chart.title)
    marks = None
    if chart.pick is None:
        st.altair_chart(chart.draw())
    else:
        state = st.altair_chart(chart.draw(), key=_key(), on_select="rerun", selection_mode=PICK)
        marks = state["selection"].get(PICK)
    show([Paragraph(chart.note, "note")])
    return {**(chart.pick or {}), **marks[0]} if marks else None


def _table(table: Table) -> Pick | None:
    _title(table.title)
    shown = table.all_rows[: min(MOST_ROWS, _MOST_CELLS // len(table.header))]
    clicked = streamlit_grid.show(table.header, shown, _key() if table.picks else None)
    words = re.findall(r"[a-z0-9]+", (table.name or table.title or table.header[0]).lower())[:8]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.download_button(
            "Download CSV",
            lambda: as_csv.render(table.download() if table.download else table),
            "-".join(["simulated"] * _page().is_simulated + words or ["table"]) + ".csv",
            "text/csv",
            key=_key(),
            on_click="ignore",
            type="tertiary",
            icon=":material/download:",
        )
        if (count := table.row_count or len(table.all_rows)) > len(shown):
            downloaded = (table.download_count or count) if table.download else len(table.all_rows)
            held = "all" if downloaded >= count else f"the first {downloaded:,}"
            st.caption(f"The first {len(shown):,} of {count:,} rows. The download has {held}.")
    show([Paragraph(table.note, "note")])
    return table.picks[clicked] if clicked is not None and clicked < len(table.picks) else None


def _title(title: str) -> None:
    if title:
        st.markdown(f"##### {plain(title)}")


def _key() -> str:
    """A selection must not outlive the view that it was made in, so the address is in its key."""
    page = _page()
    page.widgets += 1
    return f"block{page.widgets}_{hash(tuple(sorted(st.query_params.to_dict().items())))}"


def _page() -> _Page:
    page: _Page = st.session_state.setdefault("page", _Page())
    return page
