"""Turns a file's bytes into one form for every reader: uncompressed UTF-8 with LF line ends."""

import codecs
import gzip
import hashlib
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO, Protocol

import numpy as np
import zstandard

from fleetgauge.ingest import limits
from fleetgauge.ingest.errors import UnknownFileError
from fleetgauge.warehouse.errors import DataError

# No longer than a line may be, so that only a line that spans chunks can be too long.
_CHUNK_BYTES = limits.LINE_BYTES
_CONTAINERS = {b"PAR1": "parquet", b"PK\x03\x04": "xlsx"}
_CONTROL_BYTES = re.compile(rb"[\x01-\x07\x0e-\x1a\x1c-\x1f]")
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("fleetgauge_windows_1252", _as_windows_1252)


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


class Content:
    """A file being read. The head comes first, so that an unknown file costs no more than that."""

    def __init__(self, name: str, stream: BinaryIO) -> None:
        self._name = name
        chunks = _uncompressed(name, stream)
        first = next(chunks, b"")
        if first[257:263] in (b"ustar ", b"ustar\0"):
            # Its headers are text and NULs, so it would pass for one of its members.
            raise UnknownFileError(name, "it is a tar archive; unpack it, and ingest the folder")
        container = _CONTAINERS.get(first[:4])
        chunks = chain([first], chunks)
        if not container:
            chunks = _unix_lines(_utf8(chunks, _wide_encoding(first)))
        start = next((chunk for chunk in chunks if chunk), b"")
        self._chunks = chain([start], chunks)
        self.head = Head(Path(name).name, "" if container else start.decode(), container)
        if not container:
            _require_text(name, start, is_all_nul=bool(first) and not first.strip(b"\0"))

    def chunks(self) -> Iterator[bytes]:
        """In place of `save`: what it would write."""
        return self._chunks

    def save(self, path: Path) -> Copy:
        is_document = self.head.is_json or self.head.text.lstrip().startswith("<?xml")
        longest = limits.DOCUMENT_LINE_BYTES if is_document else limits.LINE_BYTES
        digest, lines, line_bytes = hashlib.sha256(), 0, 0
        with path.open("wb") as copy:
            for chunk in self._chunks:
                first_end = chunk.find(b"\n")
                line_bytes += len(chunk) if first_end < 0 else first_end
                if line_bytes > longest and not self.head.container:
                    cause = f"the line is over the limit of {longest // limits.MIB} MiB"
                    raise DataError(self._name, f"{cause}; is this the right file?", lines + 1)
                if first_end >= 0:
                    lines += _line_ends(chunk)
                    line_bytes = len(chunk) - chunk.rfind(b"\n") - 1
                digest.update(chunk)
                copy.write(chunk)
        return Copy(path, digest.hexdigest(), lines + (line_bytes > 0), line_bytes > 0)


def _line_ends(chunk: bytes) -> int:
    """Several times as fast as `bytes.count`, and other threads run meanwhile."""
    return int(np.count_nonzero(np.frombuffer(chunk, np.uint8) == ord("\n")))


def _require_text(name: str, start: bytes, *, is_all_nul: bool) -> None:
    sample = start[:65_536]
    if is_all_nul or len(_CONTROL_BYTES.findall(sample)) > len(sample) / 100:
        raise UnknownFileError(
            name, "it is a binary file; give text, xlsx or Parquet, plain or in gzip, zstd or xz"
        )
    if not start.strip():
        raise UnknownFileError(name, "the file is empty; check the export that wrote it")


class _Readable(Protocol):
    def read(self, size: int, /) -> bytes: ...


class _Rewound:
    """A stream whose first bytes were read already, counting what has been taken from it."""

    def __init__(self, start: bytes, rest: BinaryIO) -> None:
        self._start, self._rest = start, rest
        self.bytes_read = 0

    def read(self, size: int, /) -> bytes:
        data, self._start = self._start[:size], self._start[size:]
        data += self._rest.read(size - len(data))
        self.bytes_read += len(data)
        return data


def _in_chunks(stream: _Readable) -> Iterator[bytes]:
    return iter(lambda: stream.read(_CHUNK_BYTES), b"")


def _zstd_pieces(stream: _Readable) -> Iterator[bytes]:
    """Decompress frame by frame, since zstandard's stream reader ends silently on a cut file."""
    frame = zstandard.ZstdDecompressor().decompressobj()
    # Small steps, as 1 KiB can expand to 32 MiB.
    for data in iter(lambda: stream.read(1024), b""):
        while data:
            if frame.eof:
                frame = zstandard.ZstdDecompressor().decompressobj()
            yield frame.decompress(data)
            data = frame.unused_data if frame.eof else b""
    if not frame.eof:
        raise EOFError("it ends in the middle of a frame")


def _zstd_chunks(stream: _Readable) -> Iterator[bytes]:
    pending = bytearray()
    for piece in _zstd_pieces(stream):
        pending += piece
        while len(pending) >= _CHUNK_BYTES:
            yield bytes(pending[:_CHUNK_BYTES])
            del pending[:_CHUNK_BYTES]
    yield bytes(pending)


def _gzip_chunks(stream: Any) -> Iterator[bytes]:
    with gzip.open(stream) as file:
        yield from _in_chunks(file)


def _xz_chunks(stream: Any) -> Iterator[bytes]:
    with lzma.open(stream) as file:
        yield from _in_chunks(file)


_DECOMPRESSORS: dict[bytes, Callable[[_Rewound], Iterator[bytes]]] = {
    b"\x1f\x8b": _gzip_chunks,
    b"\xfd7zXZ\x00": _xz_chunks,
    b"\x28\xb5\x2f\xfd": _zstd_chunks,
}


def _uncompressed(name: str, stream: BinaryIO) -> Iterator[bytes]:
    magic = stream.read(6)
    source = _Rewound(magic, stream)
    chunks = next((d for m, d in _DECOMPRESSORS.items() if magic.startswith(m)), _in_chunks)
    expanded = 0
    try:
        for chunk in chunks(source):
            expanded += len(chunk)
            if expanded > max(
                limits.EXPANSION_FLOOR_BYTES, source.bytes_read * limits.EXPANSION_RATIO
            ):
                cause = f"it expands to over {limits.EXPANSION_RATIO} times its size"
                raise DataError(name, f"{cause}; if that is right, decompress it first")
            yield chunk
    except (EOFError, gzip.BadGzipFile, zlib.error, lzma.LZMAError, zstandard.ZstdError) as error:
        raise DataError(name, f"it can't be decompressed ({error}); copy it again") from None


def _wide_encoding(start: bytes) -> str | None:
    """UTF-16 or UTF-32, by its byte-order mark or by the NUL in every other byte."""
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if start.startswith(mark):
            return encoding
    even, odd = start[0:400:2], start[1:400:2]
    for encoding, high, low in (("utf-16-le", odd, even), ("utf-16-be", even, odd)):
        if high.count(0) > len(high) * 0.7 and low.count(0) < len(low) * 0.1:
            return encoding
    return None


def _utf8(chunks: Iterator[bytes], wide_encoding: str | None) -> Iterator[bytes]:
    """Bytes that aren't UTF-8 are read as Windows-1252, one by one, as logs mix the two."""
    errors = "replace" if wide_encoding else "fleetgauge_windows_1252"
    decoder = codecs.getincrementaldecoder(wide_encoding or "utf-8")(errors)
    for chunk in chunks:
        if not wide_encoding and chunk.isascii() and not decoder.getstate()[0]:
            yield chunk
        else:
            # Files that were joined carry a byte-order mark at each seam.
            yield decoder.decode(chunk).replace("\ufeff", "").encode()
    yield decoder.decode(b"", final=True).encode()


def _unix_lines(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """End every line with LF, and drop the runs of NUL that a crash leaves in a log."""
    after_return = False
    for chunk in chunks:
        if after_return:
            chunk = chunk.removeprefix(b"\n")
        after_return = chunk.endswith(b"\r")
        if b"\r" in chunk:
            chunk = chunk.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        yield chunk.replace(b"\0", b"") if b"\0" in chunk else chunk
