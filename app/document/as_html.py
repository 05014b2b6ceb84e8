"""A document as one HTML file that needs no network and runs no script."""

import re
from itertools import count
from pathlib import Path

import jinja2
import vl_convert
from markupsafe import Markup

from fleetgauge.app.document import cells
from fleetgauge.app.document.blocks import Chart, Document, Table, code_spans, for_print, one_line

_FOLDER = Path(__file__).parent
_CHART_STYLE = {
    "font": "Liberation Sans, Arial, Helvetica, sans-serif",
    "view": {"stroke": None},
    "axis": {"labelFontSize": 11, "titleFontWeight": "normal", "gridColor": "#E8E8E8"},
    "axisY": {"labelLimit": 90},
}
# Fixed margins keep the weeks of one chart above those of the next.
_CHART_FRAME = {
    "width": 690,
    "autosize": "none",
    "padding": {"left": 95, "top": 18, "bottom": 36, "right": 90},
    "config": _CHART_STYLE,
}


def render(document: Document) -> bytes:
    numbers = count(1)
    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_FOLDER),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters |= {"line": one_line, "code_spans": code_spans, "text": cells.text_of}
    pages.filters["svg"] = lambda chart: _svg(chart, next(numbers))
    pages.filters["looks"] = _column_looks
    pages.filters["printed"] = lambda blocks: for_print(blocks, has_pictures=True)
    pages.filters["kind"] = lambda block: type(block).__name__
    return pages.get_template("document.html").render(document=document).encode()


def _svg(chart: Chart, number: int) -> Markup:
    """Vega escapes the text that it draws."""
    spec = chart.draw().to_dict(validate=False) | _CHART_FRAME
    svg = vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])
    # Every drawing numbers its clip paths from 1, and a page has one set of ids.
    return Markup(re.sub(r'( id="|"url\(#)clip', rf"\1chart{number}-clip", svg))


def _column_looks(table: Table) -> list[str]:
    return ["number" if cells.are_numbers(column) else "words" for _, column in table.columns]
