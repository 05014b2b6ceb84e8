"""`nvidia-smi -q -x`: one XML document, or many in a row from a loop."""

import re
from collections.abc import Iterator
from xml.parsers.expat import ErrorString

from fleetgauge.ingest import limits
from fleetgauge.ingest.options import ReadOptions
from fleetgauge.ingest.reader import Reader, Reading, Rows
from fleetgauge.ingest.readers.gpu_tools.documents import Leaves, Record, Snapshot, document_rows
from fleetgauge.ingest.readers.gpu_tools.markers import NO_HANDLE, unreachable_gpu
from fleetgauge.ingest.text.content import Head

_ROOT = "nvidia_smi_log"
_START = re.compile(rf"^\s*(<\?xml[^>]*>\s*)?(<!DOCTYPE\s+|<){_ROOT}", re.MULTILINE)
_SEAM = re.compile(rf"</{_ROOT}>|(?=<\?xml)")
_NO_HANDLE_LINE = re.compile(NO_HANDLE)


def _detect(head: Head, options: ReadOptions) -> bool:
    return _START.search("\n".join(head.lines[:10])[:4096]) is not None


def _read(reading: Reading) -> Iterator[Rows]:
    return document_rows(reading, _records(reading))


def _records(reading: Reading) -> Iterator[Record]:
    for line, text in _documents(reading):
        for number, message in _messages(line, text):
            yield {"source_line": number, **(unreachable_gpu(message) or {})}
        text = _NO_HANDLE_LINE.sub("", text)
        # What a shell wrote between documents is of no interest.
        if (start := text.find("<")) >= 0:
            yield from _document(reading, line + text.count("\n", 0, start), text[start:])


def _messages(line: int, text: str) -> Iterator[tuple[int, str]]:
    position = 0
    for found in _NO_HANDLE_LINE.finditer(text):
        line += text.count("\n", position, found.start())
        position = found.start()
        yield line, found[0]


def _documents(reading: Reading) -> Iterator[tuple[int, str]]:
    """Each document's first line and text. One that was cut short ends where the next begins."""
    line, pending = 1, ""
    with reading.copy.path.open(encoding="utf-8", newline="\n") as file:
        while chunk := file.read(limits.MIB):
            pending, start = pending + chunk, 0
            for seam in _SEAM.finditer(pending):
                yield line, pending[start : seam.end()]
                line += pending.count("\n", start, seam.end())
                start = seam.end()
            pending = pending[start:]
            if len(pending) > limits.XML_DOCUMENT_BYTES:
                cause = f"an XML document is over {limits.XML_DOCUMENT_BYTES // limits.MIB} MiB"
                raise reading.refuse(f"{cause}; is this the right file?", line)
    yield line, pending


def _document(reading: Reading, line: int, text: str) -> Iterator[Record]:
    from defusedxml.ElementTree import ParseError

    tree = _Tree(reading, line)
    try:
        tree.parser.feed(text)
        tree.parser.close()
    except ParseError as error:
        yield {
            "source_line": line + error.position[0] - 1,
            "source_text": text[:200],
            "source_problem": f"the XML is cut short or malformed ({ErrorString(error.code)})",
        }
    else:
        for snapshot in tree.snapshots:
            yield from snapshot.records()


class _Tree:
    """Takes the parser's events, and keeps only the leaves that are fields."""

    def __init__(self, reading: Reading, first_line: int) -> None:
        from defusedxml.ElementTree import DefusedXMLParser

        self._reading, self._first_line = reading, first_line
        self._path: list[str] = []
        self._text: list[str] = []
        self._elements = 0
        self.snapshots = [Snapshot(Leaves(first_line))]
        # It never opens the DTD that a document names.
        self.parser = DefusedXMLParser(target=self)
        self._expat = self.parser.parser
        self._expat.StartDoctypeDeclHandler = self._doctype

    @property
    def _line(self) -> int:
        return self._first_line + int(self._expat.CurrentLineNumber) - 1

    def _refuse(self, cause: str) -> Exception:
        return self._reading.refuse(f"{cause}; is this nvidia-smi's own output?", self._line)

    def _doctype(self, name: str, system: str | None, public: str | None, inline: bool) -> None:
        if inline:
            raise self._refuse("the XML declares entities or a DTD of its own")

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._path.append(tag)
        self._text.clear()
        self._elements += 1
        if len(self._path) > limits.NESTING_LEVELS:
            raise self._refuse(f"the XML is nested over {limits.NESTING_LEVELS} levels deep")
        if self._elements > limits.XML_ELEMENTS:
            raise self._refuse(f"an XML document has over {limits.XML_ELEMENTS:,} elements")
        if self._path[0] != _ROOT:
            raise self._refuse(f"the XML's root is not {_ROOT}")
        if self._path == [_ROOT, "timestamp"] and self.snapshots[-1].gpus:
            self.snapshots.append(Snapshot(Leaves(self._line)))
        elif self._path == [_ROOT, "gpu"]:
            self.snapshots[-1].gpus.append(Leaves(self._line))
            if "id" in attributes:
                self.snapshots[-1].gpus[-1].add("pci.bus_id", attributes["id"])

    def data(self, text: str) -> None:
        self._text.append(text)

    def end(self, tag: str) -> None:
        if value := "".join(self._text).strip():
            snapshot = self.snapshots[-1]
            if self._path[1:2] == ["gpu"]:
                snapshot.gpus[-1].add("/".join(self._path[2:]), value)
            elif len(self._path) == 2:
                snapshot.shared.add(tag, value)
        self._text.clear()
        self._path.pop()


READER = Reader("nvidia-smi-xml", _detect, _read)
