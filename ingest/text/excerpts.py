"""Reads lines of an ingested file again, to show a record among its neighbours."""

from pathlib import Path

from fleetgauge.ingest.limits import MIB
from fleetgauge.ingest.registry import native_readers
from fleetgauge.ingest.text.content import Content
from fleetgauge.ingest.text.decoding import Text
from fleetgauge.warehouse import FleetgaugeError
from fleetgauge.warehouse.store.manifest import Source

MOST_BYTES = 256 * MIB
_MOST_BYTES_OF_A_LINE = 2_000


class NoExcerptError(FleetgaugeError):
    """Says why the lines can't be shown."""


def excerpt(source: Source, line: int, reach: int = 8) -> list[tuple[int, str]]:
    """The numbered lines around one, only if the file still is what was ingested."""
    path = Path(source.path)
    try:
        if source.path == "-" or not path.is_file():
            raise NoExcerptError(
                "the file is not there any more, or came from a stream or an archive"
            )
        with path.open("rb") as stream:
            content = Content(source.path, stream, source.options.get("encoding"))
            if content.head.container:
                raise NoExcerptError("the file is not text")
            text = content.text(is_table=source.format not in native_readers())
            digest, lines = _scan(text, range(max(line - reach, 1), line + reach + 1))
    except OSError as error:
        raise NoExcerptError(f"the file can't be read ({error.strerror})") from None
    except NoExcerptError:
        raise
    except (FleetgaugeError, UnicodeError):
        digest, lines = "", {}
    if digest != source.sha256:
        raise NoExcerptError("the file has changed since it was ingested")
    return [(number, _text(found)) for number, found in lines.items() if found or number == line]


def _scan(text: Text, wanted: range) -> tuple[str, dict[int, bytes]]:
    number, size = 1, 0
    lines: dict[int, bytes] = {}
    for chunk in text:
        if (size := size + len(chunk)) > MOST_BYTES:
            raise NoExcerptError(f"the file is over {MOST_BYTES // MIB} MiB")
        ends = chunk.count(b"\n")
        if number < wanted.stop and number + ends >= wanted.start:
            for at, piece in enumerate(chunk.split(b"\n"), number):
                if at in wanted:
                    lines[at] = (lines.get(at, b"") + piece)[: _MOST_BYTES_OF_A_LINE + 1]
        number += ends
    return text.digest.hexdigest(), lines


def _text(line: bytes) -> str:
    cut = " [...]" * (len(line) > _MOST_BYTES_OF_A_LINE)
    return line[:_MOST_BYTES_OF_A_LINE].decode(errors="replace") + cut
