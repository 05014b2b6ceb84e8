"""Reads a stream in chunks, whether it is plain or in gzip, zstd or xz."""

import gzip
import lzma
import zlib
from collections.abc import Callable, Iterator
from typing import Any, BinaryIO, Protocol

import zstandard

from fleetgauge.ingest import limits
from fleetgauge.warehouse.errors import DataError

# No longer than a line may be, so that only a line that spans chunks can be too long.
_CHUNK_BYTES = limits.LINE_BYTES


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


def _in_chunks(stream: _Readable, size: int) -> Iterator[bytes]:
    return iter(lambda: stream.read(size), b"")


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


def _zstd_chunks(stream: _Readable, size: int) -> Iterator[bytes]:
    pending = bytearray()
    for piece in _zstd_pieces(stream):
        pending += piece
        while len(pending) >= size:
            yield bytes(pending[:size])
            del pending[:size]
    yield bytes(pending)


def _gzip_chunks(stream: Any, size: int) -> Iterator[bytes]:
    with gzip.open(stream) as file:
        yield from _in_chunks(file, size)


def _xz_chunks(stream: Any, size: int) -> Iterator[bytes]:
    with lzma.open(stream) as file:
        yield from _in_chunks(file, size)


_DECOMPRESSORS: dict[bytes, Callable[[_Rewound, int], Iterator[bytes]]] = {
    b"\x1f\x8b": _gzip_chunks,
    b"\xfd7zXZ\x00": _xz_chunks,
    b"\x28\xb5\x2f\xfd": _zstd_chunks,
}


def uncompressed(name: str, stream: BinaryIO, size: int | None = None) -> Iterator[bytes]:
    magic = stream.read(6)
    source = _Rewound(magic, stream)
    chunks = next((d for m, d in _DECOMPRESSORS.items() if magic.startswith(m)), _in_chunks)
    expanded = 0
    try:
        for chunk in chunks(source, size or _CHUNK_BYTES):
            expanded += len(chunk)
            if expanded > max(
                limits.EXPANSION_FLOOR_BYTES, source.bytes_read * limits.EXPANSION_RATIO
            ):
                cause = f"it expands to over {limits.EXPANSION_RATIO} times its size"
                raise DataError(name, f"{cause}; if that is right, decompress it first")
            yield chunk
    except (EOFError, gzip.BadGzipFile, zlib.error, lzma.LZMAError, zstandard.ZstdError) as error:
        raise DataError(name, f"it can't be decompressed ({error}); copy it again") from None
