"""The headline figures as cards, each with its interval or basis."""

import math
from typing import Literal

import streamlit as st

from fleetgauge.analytics import Goodput, Reliability
from fleetgauge.app import wording
from fleetgauge.app.document.streamlit_text import plain
from fleetgauge.app.wording import goodput as goodput_wording


def show_headline(figures: Reliability, goodput: Goodput | None) -> None:
    st.markdown(f"**{wording.answer(figures)}**")
    clusters = ", ".join(figures.clusters)
    st.caption(plain(f"Clusters: {clusters} · {wording.window(figures)} · Arrows: against target"))
    mtbi, rate, availability, count, *spare = (
        c.container(border=True, height="stretch") for c in st.columns(5 if goodput else 4)
    )
    # An arrow is a verdict too.
    is_judged = figures.verdict != "unknown"
    target_mtbi = figures.target_mtbi_gpu_hours if is_judged else None
    target_rate = figures.target_per_8k_per_day if is_judged else None
    mtbi.metric(
        "MTBI (GPU-hours)",
        wording.whole(figures.mtbi_gpu_hours),
        *_against(figures.mtbi_gpu_hours, target_mtbi, ",.0f", "normal"),
        help="Mean time between interruptions: GPU-hours ÷ interruptions.",
    )
    mtbi.caption(f"95%: {wording.mtbi_interval(figures.mtbi_low, figures.mtbi_high)}")
    rate.metric(
        "Per 8K GPUs per day",
        wording.rate(figures.per_8k_per_day),
        *_against(figures.per_8k_per_day, target_rate, ".2f", "inverse"),
        help="The interruptions that a job on 8,192 GPUs would meet in a day.",
    )
    rate.caption(f"95%: {wording.rate_interval(figures.per_8k_low, figures.per_8k_high)}")
    availability.metric(
        "Availability",
        wording.percent(figures.availability),
        *_against(figures.availability, figures.target_availability, ".2%", "normal"),
    )
    availability.caption(
        "It needs an inventory and fault records."
        if figures.availability is None
        else "Of installed GPU-hours, the share in service"
    )
    count.metric("Interruptions", f"{figures.interruptions:,}")
    count.caption(
        f"From {wording.counted(figures.incidents, 'incident')}, in "
        f"{wording.whole(figures.gpu_hours)} GPU-hours {wording.BASES[figures.basis]}"
    )
    if goodput:
        spare[0].metric("Goodput", _goodput(goodput))
        spare[0].caption(
            f"Of GPU-hours, the share in kept steps; {goodput_wording.method(goodput)}"
        )
    if watched := wording.watched(figures):
        st.caption(f"{watched}.")
    if figures.unexplained_failures:
        st.caption(f"Also {wording.unexplained(figures.unexplained_failures)}.")


def _goodput(goodput: Goodput) -> str:
    """A card has room for a range only in whole points, so those are rounded outwards."""
    low, high = goodput.goodput_low, goodput.goodput_high
    if wording.percent(low, 1) == wording.percent(high, 1):
        return wording.percent(low, 1)
    return f"{math.floor(100 * low)}\N{EN DASH}{min(math.ceil(100 * high), 100)}%"


def _against(
    value: float | None, target: float | None, spec: str, colour: Literal["normal", "inverse"]
) -> tuple[str | None, Literal["normal", "inverse"]]:
    if value is None or target is None:
        return None, colour
    return f"{value - target:+{spec}} vs {target:{spec}}", colour
