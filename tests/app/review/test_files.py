"""The three kinds of file, read back by parsers that are not ours."""

import io
import re
from html.parser import HTMLParser

import openpyxl
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from fleetgauge.app.document import as_html, as_markdown, as_xlsx
from fleetgauge.app.document import cells as typed
from fleetgauge.app.document.blocks import Chart, Document, Paragraph, Section, Table
from fleetgauge.app.topics.reliability.charts import bars_chart
from tests.app.review.conftest import CHANGE, JOB_NAME, REASON
from tests.support import cli

OUR_MARKDOWN = {"h1", "h2", "h3", "p", "ul", "li", "table", "thead", "tbody", "tr", "th", "td"}


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.attributes, self.texts = set(), [], []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.texts.append(data)


def from_markdown(text):
    return Page(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(text))


def cells_of(file):
    return [
        cell
        for sheet in openpyxl.load_workbook(file)
        for row in sheet
        for cell in row
        if cell.value is not None
    ]


@pytest.fixture(scope="module")
def files(first, tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    files = {ending: folder / f"review.{ending}" for ending in ("html", "md", "xlsx")}
    options = [part for file in files.values() for part in ("--output", file)]
    assert cli("review", "--draft", *options, workspace=first).exit_code == 0
    return files


@pytest.mark.parametrize("text", [JOB_NAME, REASON, CHANGE])
def test_a_job_name_a_drain_reason_and_a_change_stay_text(files, text):
    html, markdown = Page(files["html"].read_text()), from_markdown(files["md"].read_text())
    assert any(text in each for each in html.texts)
    assert any(text in each for each in markdown.texts)
    assert not {"script", "img"} & html.tags
    assert markdown.tags <= OUR_MARKDOWN | {"strong", "em", "code", "blockquote"}
    cells = cells_of(files["xlsx"])
    assert any(text in str(cell.value) for cell in cells)
    assert "f" not in {cell.data_type for cell in cells}


def test_the_html_stands_alone_with_its_charts_marked(files):
    text = files["html"].read_text()
    page = Page(text)
    links = [value for name, value in page.attributes if name in ("href", "src", "xlink:href")]
    assert [link for link in links if not link.startswith("#")] == []
    ids = [value for name, value in page.attributes if name == "id"]
    assert len(ids) == len(set(ids))
    assert set() < set(re.findall(r"url\(#?(.*?)\)", text)) <= set(ids)
    # The rate and availability of two bases, and goodput, each with the change's letter.
    assert text.count(">A</text>") == 5


def test_the_workbook_has_numbers_to_compute_with(files):
    workbook = openpyxl.load_workbook(files["xlsx"])
    rate = next(
        row for row in workbook["Headline"].values if row[0] == "Interruptions per 8K GPUs per day"
    )
    assert rate[1] == pytest.approx(196_608 * 5 / 168_040, rel=1e-12)
    assert rate[2] < rate[1] < rate[3]
    looks_numeric = re.compile(r"[-+]?[0-9][0-9,.]*( ?%| pt)?")
    assert [
        c.value
        for c in cells_of(files["xlsx"])
        if c.data_type == "s" and looks_numeric.fullmatch(c.value)
    ] == []


def holding(text):
    blocks = [Table(text, [text], [[text]]), Paragraph(text.replace("`", "'"))]
    return Document("Review", text.replace("`", "'"), None, [], [Section("Part", blocks)])


PIECES = [*"\\`*_[]()<>|&~$#@!=+-.:; a1\n", "amp;", "<b>", "http://a.b", "---", "1."]


@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=12).map("".join).filter(str.strip))
@example("a\\|b")
@example("1. _a_b_ #")
@example("=1+1")
def test_any_text_reads_back_as_it_was(text):
    wanted, document = " ".join(text.split()), holding(text)
    markdown = from_markdown(as_markdown.render(document).decode())
    assert markdown.tags == OUR_MARKDOWN - {"ul", "li"}
    plain = wanted.replace("`", "'")
    assert [each for each in markdown.texts if each.strip()] == [
        "Review",
        plain,
        "Part",
        *[wanted] * 3,
        plain,
    ]


def test_html_takes_markup_as_text():
    assert Page(as_html.render(holding(REASON)).decode()).texts.count(REASON) == 5


def test_a_workbook_takes_formulas_and_control_characters_as_text():
    cells = cells_of(io.BytesIO(as_xlsx.render(holding("=1+1\x1b\x00"))))
    assert [(c.data_type, c.quotePrefix) for c in cells if c.value == "=1+1\ufffd\ufffd"] == [
        ("s", True)
    ] * 5


def test_a_name_in_a_chart_stays_text():
    name = '<a href="x">&'
    chart = Chart(name, lambda: bars_chart({name: typed.whole(1)}, name))
    page = Page(
        as_html.render(Document("Review", "", None, [], [Section("Part", [chart])])).decode()
    )
    assert page.texts.count(name) == 3
    assert ("href", "x") not in page.attributes
