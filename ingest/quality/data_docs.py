"""Great Expectations' Data Docs, as one page that makes no network request.

We supply the page's template, since its own loads scripts and a logo with a tracking id.
"""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fleetgauge.warehouse.files.durable import write_atomically

# Its renderer escapes some text and not other. So it only ever sees private-use stand-ins for
# these characters, and the finished page gets character references in their place.
_MARKUP = "<>&\"'$"
_STAND_INS = {ord(character): 0x10FF00 + ord(character) for character in _MARKUP}
_REFERENCES = {stand_in: f"&#{code};" for code, stand_in in _STAND_INS.items()}


@dataclass(frozen=True)
class Chapter:
    """One suite."""

    name: str
    about: str
    """Where its rows come from."""
    failures: Sequence[str]
    result: Any = None
    """From `Validator.validate`. None for a suite that couldn't run."""


def masked(value: Any) -> Any:
    if isinstance(value, list):
        return [masked(item) for item in value]
    return value.translate(_STAND_INS) if isinstance(value, str) else value


def write_data_docs(folder: Path, chapters: Sequence[Chapter]) -> None:
    """Write index.html there, with the suites that failed first."""
    from great_expectations.render import RenderedDocumentContent
    from great_expectations.render.view import DefaultJinjaPageView

    with warnings.catch_warnings(action="ignore"):
        suites = [_rendered(each) for each in sorted(chapters, key=lambda c: not c.failures)]
        page = DefaultJinjaPageView(custom_views_directory=Path(__file__).parent).render(
            RenderedDocumentContent(sections=[]), template="data_docs.j2", suites=suites
        )
    write_atomically(folder / "index.html", page.translate(_REFERENCES))


def _rendered(chapter: Chapter) -> dict[str, object]:
    from great_expectations.render.renderer import ValidationResultsPageRenderer

    sections = []
    if chapter.result is not None:
        # The first is an overview, of run ids and links to pages that we don't write.
        _, *sections = ValidationResultsPageRenderer().render(chapter.result).sections
    return {
        "name": masked(chapter.name),
        "about": masked(chapter.about.strip()),
        "failures": masked(list(chapter.failures)),
        "sections": [section.to_json_dict() for section in sections],
    }
