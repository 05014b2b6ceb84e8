import csv
import io

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as some
from streamlit.testing.v1 import AppTest

from fleetgauge.app.dashboard.tables import as_csv
from fleetgauge.app.dashboard.written_numbers import sort_keys
from fleetgauge.warehouse.files.spreadsheet_text import as_typed


def read(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def test_a_download_keeps_formulas_as_text_and_numbers_as_numbers():
    frame = pd.DataFrame({"=a": ["=1+1", "@x", None], "n": [-1.5, None, 2], "l": [["é"], [], None]})
    assert read(as_csv(frame)) == [
        ["'=a", "n", "l"],
        ["'=1+1", "-1.5", "['é']"],
        ["'@x", "", "[]"],
        ["", "2.0", ""],
    ]
    written = pd.DataFrame({"a": ["1,234", "-3.20", "007", "570.10", "-1+1", "unknown"]})
    cells = [cell for (cell,) in read(as_csv(written, written=True))[1:]]
    assert cells == ["1234", "-3.20", "007", "570.10", "'-1+1", "unknown"]


@given(some.text('=+-@ \t\r\n",1a', min_size=1))
def test_any_text_comes_back_and_never_starts_a_formula(text):
    (_, (cell,)) = read(as_csv(pd.DataFrame({"a": [text]})))
    assert as_typed(cell) == text
    assert not cell.lstrip().startswith(tuple("=+-@"))


@pytest.mark.parametrize(
    "rising",
    [
        ["-2", "9", "10", "1,200"],
        ["9.5%", "10.0%"],
        ["90 s", "3 min", "2.5 h", "2 d"],
        ["9.0 (1.0 to 12.0)", "9.0 (2.0 to 11.0)", "10.0 (9.0 to 11.0)"],
        ["2 of 18", "11 of 18"],
        ["9 to 12", "10 to 11"],
    ],
)
def test_written_figures_sort_by_value(rising):
    *keys, blank = sort_keys([*rising, "unknown"])
    assert keys == sorted(set(keys))
    assert blank is None


@pytest.mark.parametrize("cells", [["1", "n1"], ["007"], ["1.2.3"], ["5%", "5 h"], ["2026-01-05"]])
def test_other_text_is_left_alone(cells):
    assert sort_keys(cells) is None


def test_a_long_table_is_cut_and_says_so():
    def page():
        from fleetgauge.app.dashboard.tables import show_table

        for _ in range(2):
            show_table(("Node", "Hours"), [(f"n{n}", f"{n:,}") for n in range(1_200)])

    app = AppTest.from_function(page, default_timeout=120).run()
    assert list(app.dataframe[1].value["Hours"]) == list(range(1_000))
    assert app.caption[1].value == "The first 1,000 of 1,200 rows. The download has all."
