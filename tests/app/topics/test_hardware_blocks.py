"""The hardware topics on a page and in its downloads, from results made by hand."""

import csv
import io
from datetime import datetime

import pytest
import streamlit as st
from streamlit.dataframe_util import convert_arrow_bytes_to_pandas_df
from streamlit.testing.v1 import AppTest

from fleetgauge.analytics.actions import Action
from fleetgauge.analytics.hardware.memory import Coverage, Finding, Memory, Part
from fleetgauge.analytics.hardware.repairs import Proportion
from fleetgauge.analytics.hardware.retirement import Backtest
from fleetgauge.app.topics.hardware import actions, memory


def script(blocks):
    from fleetgauge.app.document import as_streamlit

    as_streamlit.show(blocks)


@pytest.fixture
def first_table(monkeypatch):
    """Puts blocks on a page, and gives its first table as shown and as downloaded."""
    files = []
    monkeypatch.setattr(st, "download_button", lambda _, render, *__, **___: files.append(render()))

    def show(blocks):
        page = AppTest.from_function(script, args=(blocks,), default_timeout=120).run()
        assert not page.exception
        return page.dataframe[0], list(csv.DictReader(io.StringIO(files[0].decode("utf-8-sig"))))

    return show


def test_a_serial_of_digits_is_shown_and_downloaded_whole(first_table):
    serials = ["1631499175570", "0324118012345"]
    finding = Finding("remap_failed", "return", 1, datetime(2026, 3, 1), 1, None, None)
    parts = [Part("c", "n1", "gpu", "GPU-a", "0", each, "return", [finding]) for each in serials]
    none = Proportion(0, 0, None, None, None)
    backtest = Backtest(14, 0, 0, none, none, None, None, None, None, None)
    grid, file = first_table(memory.blocks(Memory(parts, [], backtest, Coverage(1, 1, 1, 1))))
    assert list(grid.value["Serial"]) == serials
    texts = convert_arrow_bytes_to_pandas_df(grid.proto.arrow_data.styler.display_values)
    assert list(texts["Serial"]) == serials
    assert [row["Serial"] for row in file] == serials


def test_the_first_actions_download_as_all_of_them_with_their_commands(first_table):
    found = [
        Action("c", f"n{n}", "drain", "why", ("seen",), gain_gpu_hours=1234, command=f"drain {n}")
        for n in range(3)
    ]
    grid, file = first_table(actions.blocks(found, [], most=2))
    assert list(grid.value["Node"]) == ["n0", "n1"]
    assert [(row["Gain"], row["Evidence"], row["Command"]) for row in file] == [
        ("1234", "seen", f"drain {n}") for n in range(3)
    ]


def test_no_action_is_an_all_clear_only_if_no_input_is_missing():
    assert actions.blocks([], [])[0].text == "No node needs action."
    assert "inputs are missing" in actions.blocks([], ["Without kernel logs..."])[0].text
