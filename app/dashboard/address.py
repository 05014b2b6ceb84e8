"""The page's address holds what is shown, so that any view can be bookmarked or sent on."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st

from fleetgauge.app.document.streamlit_text import plain, shortened
from fleetgauge.warehouse import UsageError

FILTERS = ("cluster", "platform", "days", "from", "to")
"""These hold across pages. Any other part of an address belongs to its page."""
_PAGES = "pages"

Changes = Mapping[str, object]


class AddressError(UsageError):
    """A value in the address that can't be shown."""

    def __init__(self, name: str, cause: str) -> None:
        super().__init__(f"The address has {name}={shortened(st.query_params[name])}, but {cause}.")


def register(pages: Mapping[str, Any]) -> None:
    st.session_state[_PAGES] = pages


def read(name: str, allowed: Sequence[str] | None = None) -> str | None:
    value = st.query_params.get(name) or None
    if value is not None and allowed is not None and value not in allowed:
        listed = ", ".join(allowed[:20]) + ", and more" * (len(allowed) > 20)
        raise AddressError(name, f"there is no such {name} here; there is {listed or 'none'}")
    return value


def read_number(name: str, most: int) -> int | None:
    if (text := read(name)) is None:
        return None
    if not (text.isascii() and text.isdigit() and len(text) < 16 and 1 <= int(text) <= most):
        raise AddressError(name, f"that is no whole number from 1 to {most:,}")
    return int(text)


def change(changes: Changes) -> None:
    """Set parts of the address, or with None remove them, as one step of the browser's history."""
    st.query_params.from_dict(_merged(st.query_params.to_dict(), changes))


def go(page: str, changes: Changes | None = None) -> None:
    """Open a page under the same filters."""
    st.switch_page(st.session_state[_PAGES][page], query_params=_on_filters(changes))


def link(page: str, label: str, changes: Changes | None = None, **options: Any) -> None:
    """A link to a page under the same filters. A page shown outside the frame has none."""
    if target := st.session_state.get(_PAGES, {}).get(page):
        st.page_link(target, label=plain(label), query_params=_on_filters(changes), **options)


def bound(
    name: str, value: object, write: Callable[[Any], Changes] | None = None
) -> dict[str, Any]:
    """Arguments for a widget that shows `value`, and puts what is chosen in the address."""
    key = f"address_{name}"
    st.session_state[key] = value

    def store() -> None:
        chosen = st.session_state[key]
        change(write(chosen) if write else {name: chosen})

    return {"key": key, "on_change": store}


def choose_section(labels: Sequence[str], label: str = "Section", name: str = "section") -> str:
    """One of a page's parts, so that only that one is worked out."""
    slugs = {text: text.lower().replace(" ", "-") for text in labels}
    slug = read(name, list(slugs.values()))
    current = next((text for text in labels if slugs[text] == slug), labels[0])
    options = bound(name, current, lambda chosen: {name: slugs[chosen]})
    st.radio(label, labels, horizontal=True, label_visibility="collapsed", **options)
    return current


def _on_filters(changes: Changes | None) -> dict[str, str]:
    kept = {name: value for name, value in st.query_params.to_dict().items() if name in FILTERS}
    return _merged(kept, changes or {})


def _merged(current: Mapping[str, str], changes: Changes) -> dict[str, str]:
    merged = {**current, **changes}
    return {name: str(value) for name, value in merged.items() if value not in (None, "")}
