"""Every renderer shows the same blocks: text as text, and numbers as numbers."""

import csv
import io

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as some
from streamlit.testing.v1 import AppTest

from fleetgauge.app.document import as_csv, as_html, as_markdown, as_terminal, as_xlsx, cells
from fleetgauge.app.document.blocks import (
    Caveat,
    Details,
    Document,
    Fact,
    Facts,
    Heading,
    Lines,
    Paragraph,
    Section,
    SideBySide,
    Table,
    Target,
    Verdict,
)
from fleetgauge.app.document.cells import Phrase
from fleetgauge.warehouse.files.spreadsheet_text import as_typed

EVERY_KIND = [
    Verdict("alpha"),
    Heading("bravo"),
    Facts([Fact("charlie", "delta", "echo", Target("foxtrot"))]),
    Details("golf", [Paragraph("hotel")]),
    SideBySide([[Lines("india", ["juliet"])], [Caveat("kilo")]]),
    Table.of("lima", [{"mike": "november", "oscar": "papa"}], details=["oscar"], note="quebec"),
    Table.of("empty", [], note="unseen"),
]
WORDS = "alpha bravo charlie delta echo foxtrot golf hotel india juliet kilo lima mike november oscar papa quebec"


def downloaded(table):
    return list(csv.reader(io.StringIO(as_csv.render(table).decode("utf-8-sig"), newline="")))


def on_a_page(blocks, labels=()):
    def page(blocks, labels):
        from fleetgauge.app.document import as_streamlit

        as_streamlit.begin_page()
        for option, label in labels:
            as_streamlit.labelled(option, label)
        as_streamlit.show(blocks)

    app = AppTest.from_function(page, args=(blocks, labels), default_timeout=60).run()
    assert not app.exception
    return app


def in_a_workbook(document):
    sheet = openpyxl.load_workbook(io.BytesIO(as_xlsx.render(document)))["Part"]
    return " ".join(str(cell) for row in sheet.values for cell in row)


def test_no_renderer_drops_a_block(capsys):
    document = Document("Title", "Subtitle", None, [], [Section("Part", EVERY_KIND)])
    as_terminal.show(EVERY_KIND)
    printed = capsys.readouterr()
    app = on_a_page(EVERY_KIND)
    shown = [app.markdown, app.subheader, app.caption, app.warning, app.code]
    page = [each.value for kind in shown for each in kind]
    page += [app.expander[0].label, app.dataframe[0].value.to_csv()]
    for text in (
        printed.out + printed.err,
        as_markdown.render(document).decode(),
        as_html.render(document).decode(),
        in_a_workbook(document),
        " ".join(page),
    ):
        assert [word for word in WORDS.split() if word not in text] == []
        assert "unseen" not in text
    assert printed.err == "Warning: kilo\n"


def test_a_download_keeps_formulas_as_text_and_numbers_as_numbers():
    rows = [
        {
            "=a": "=1+1",
            "Serial": "007",
            "Up": cells.percent(0.995),
            "Ratio": cells.estimate(cells.rate, 1.5, 1.25, None),
            "Change": cells.signed(-1234.5),
            "Days": Phrase(7, "7 of 18"),
        }
    ]
    assert list(zip(*downloaded(Table.of("", rows)), strict=True)) == [
        ("'=a", "'=1+1"),
        ("Serial", "007"),
        ("Up (fraction)", "0.995"),
        ("Ratio", "1.5"),
        ("Ratio, low", "1.25"),
        ("Ratio, high", ""),
        ("Change", "-1234.5"),
        ("Days", "7 of 18"),
    ]


def test_a_download_names_the_unit_of_a_share_and_keeps_it_beside_an_unknown():
    rows = [
        {"Avoided": cells.number(0.125, ".1%"), "Change": cells.points(0.25)},
        {"Avoided": cells.number(None, ".1%"), "Change": cells.points(None)},
    ]
    assert downloaded(Table.of("", rows)) == [
        ["Avoided (fraction)", "Change (pt)"],
        ["0.125", "25.0"],
        ["", ""],
    ]


def test_a_column_of_several_units_is_downloaded_as_it_reads():
    rows = [{"Figure": cells.percent(0.5)}, {"Figure": cells.number(3, suffix=" h")}]
    assert downloaded(Table.of("", rows)) == [["Figure"], ["50.00%"], ["3 h"]]


@given(some.text('=+-@ \t\r\n",1a', min_size=1))
def test_any_text_comes_back_and_never_starts_a_formula(text):
    (_, (cell,)) = downloaded(Table("", ["a"], [[text]]))
    assert as_typed(cell) == text
    assert not cell.lstrip().startswith(tuple("=+-@"))


@pytest.mark.parametrize(
    "rising",
    [
        [cells.whole(None), *map(cells.whole, (-2, 9, 10, 1200, float("inf")))],
        [Phrase(90, "90 s"), Phrase(180, "3 min"), Phrase(9000, "2.5 h")],
        [cells.estimate(cells.rate, *each) for each in [(9, 1, 12), (9, 2, 11), (10, 9, 11)]],
        ["none", cells.span(cells.whole, 9, 12), cells.span(cells.whole, 10, 11)],
    ],
)
def test_a_page_sorts_figures_by_value(rising):
    keys = list(on_a_page([Table("", ["a"], [[cell] for cell in rising])]).dataframe[0].value["a"])
    assert keys == sorted(set(keys))
    assert max(map(abs, keys)) < 2**53, "a browser can't show it"


def test_a_long_table_is_cut_and_says_so(capsys):
    rows = ({"Node": f"n{n}", "Hours": cells.whole(n)} for n in range(1_200))
    table = Table.of("", rows, most_printed=3, rest="--all lists them")
    app = on_a_page([table, table])
    assert list(app.dataframe[1].value["Hours"]) == list(range(1_000))
    assert app.caption[1].value == "The first 1,000 of 1,200 rows. The download has all."
    assert len(downloaded(table)) == 1_201
    as_terminal.show([table])
    *_, last, rest = capsys.readouterr().out.splitlines()
    assert (last.split(), rest) == (["n2", "2"], "And 1,197 more; --all lists them.")


def test_a_page_names_an_option_by_its_field_except_in_a_command():
    caveat = Caveat("Lower --target, not --target-rate; see `fleetgauge spares plan --target 0.9`.")
    text = on_a_page([caveat], [("--target", "Cover")]).warning[0].value
    assert text.replace("\\", "") == (
        "Lower “Cover”, not --target-rate; see `fleetgauge spares plan --target 0.9`."
    )
