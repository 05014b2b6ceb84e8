"""Turns a file's bytes into one form for every reader: uncompressed UTF-8 with LF line ends."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import numpy as np

from fleetgauge.ingest import limits
from fleetgauge.ingest.errors import UnknownFileError
from fleetgauge.ingest.text.compression import uncompressed
from fleetgauge.ingest.text.decoding import Text
from fleetgauge.warehouse.errors import DataError
from fleetgauge.warehouse.files.text_encoding import AS_SAVED, UNICODE

ZIP_MAGIC = b"PK\x03\x04"
_CONTAINERS = {b"PAR1": "parquet", ZIP_MAGIC: "xlsx"}
_CONTROL_BYTES = re.compile(rb"[\x01-\x07\x0e-\x1a\x1c-\x1f]")


@dataclass(frozen=True)
class Head:
    """The start of a file, up to about 1 MiB, from which its format is detected."""

    file_name: str
    text: str
    container: str | None = None
    """`parquet` or `xlsx`, where the file is not text."""

    @cached_property
    def lines(self) -> list[str]:
        """Its first 200 lines that are not blank."""
        return [line for line in self.text.split("\n", 2_000)[:2_000] if line.strip()][:200]

    @property
    def is_json(self) -> bool:
        return re.match(r'\s*(\{\s*["}]|\[\s*[\[{\]])', self.text) is not None


@dataclass(frozen=True)
class Copy:
    """The whole content, saved where a log that grows meanwhile can't change it."""

    path: Path
    sha256: str
    line_count: int
    ends_mid_line: bool
    encoding: str | None = None
    has_stray_bytes: bool = False


class Content:
    """A file being read. Its head is read first, so that an unknown file is refused cheaply."""

    def __init__(self, name: str, stream: BinaryIO, encoding: str | None = None) -> None:
        self._name, self._encoding = name, encoding
        rest = uncompressed(name, stream)
        first = next(rest, b"")
        if is_tar(first):
            # Its headers are text and NULs, so it would pass for one of its members.
            raise UnknownFileError(name, "it is a tar archive; save it as a file, and ingest that")
        self._chunks = chain([first], rest)
        if container := _CONTAINERS.get(first[:4]):
            self.head = Head(Path(name).name, "", container)
            return
        # A crash can leave a log with more NULs at its start than a chunk holds.
        start = first
        while start and not start.strip(b"\0"):
            start = next(rest, b"")
        self._chunks = chain([start], rest)
        text = next(self._checked(Text([start], encoding, AS_SAVED)))
        _require_text(name, text, is_all_nul=bool(first) and not start)
        self.head = Head(Path(name).name, text.decode())

    def text(self, *, is_table: bool) -> Text:
        """The text that `save` would write, as a stream.

        A table may be in a spreadsheet's encoding.
        """
        return Text(self._chunks, self._encoding, AS_SAVED if is_table else UNICODE)

    def save(self, path: Path, *, is_table: bool) -> Copy:
        if self.head.container:
            return self._save_bytes(path)
        is_document = self.head.is_json or self.head.text.lstrip().startswith("<?xml")
        longest = limits.DOCUMENT_LINE_BYTES if is_document else limits.LINE_BYTES
        text, lines, line_bytes = self.text(is_table=is_table), 0, 0
        with path.open("wb") as copy:
            for chunk in self._checked(text):
                first_end = chunk.find(b"\n")
                line_bytes += len(chunk) if first_end < 0 else first_end
                if line_bytes > longest:
                    cause = f"the line is over the limit of {longest // limits.MIB} MiB"
                    raise DataError(self._name, f"{cause}; is this the right file?", lines + 1)
                if first_end >= 0:
                    lines += _line_ends(chunk)
                    line_bytes = len(chunk) - chunk.rfind(b"\n") - 1
                copy.write(chunk)
        is_cut = line_bytes > 0
        return Copy(
            path,
            text.digest.hexdigest(),
            lines + is_cut,
            is_cut,
            text.encoding,
            text.has_stray_bytes,
        )

    def _save_bytes(self, path: Path) -> Copy:
        digest = hashlib.sha256()
        with path.open("wb") as copy:
            for chunk in self._chunks:
                digest.update(chunk)
                copy.write(chunk)
        return Copy(path, digest.hexdigest(), 0, False)

    def _checked(self, text: Text) -> Iterator[bytes]:
        try:
            yield from text
        except UnicodeError as error:
            cause = f"it is not in {text.encoding} ({error}); name its encoding with --encoding"
            raise DataError(self._name, cause) from None


def is_tar(start: bytes) -> bool:
    return start[257:263] in (b"ustar ", b"ustar\0")


def _line_ends(chunk: bytes) -> int:
    """Several times as fast as `bytes.count`, and other threads run meanwhile."""
    return int(np.count_nonzero(np.frombuffer(chunk, np.uint8) == ord("\n")))


def _require_text(name: str, start: bytes, *, is_all_nul: bool) -> None:
    sample = start[:65_536]
    if is_all_nul or len(_CONTROL_BYTES.findall(sample)) > len(sample) / 100:
        wanted = "text, xlsx or Parquet, plain or in gzip, zstd, xz or bzip2"
        raise UnknownFileError(name, f"it is a binary file; give {wanted}")
    if not start.strip():
        raise UnknownFileError(name, "the file is empty; check the export that wrote it")
