"""Reads a stream in chunks, whether it is plain or in gzip, zstd, xz or bzip2."""

import io
from collections.abc import Iterator
from typing import Any, BinaryIO

from xopen import xopen

from fleetgauge.ingest import limits
from fleetgauge.warehouse.errors import DataError

# No longer than a line may be, so that only a line that spans chunks can be too long.
_CHUNK_BYTES = limits.LINE_BYTES


class _Counted(io.RawIOBase):
    """Counts the bytes read. It has no name, so xopen goes by the content and not the suffix."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream, self.bytes_read = stream, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._stream.read(len(buffer))
        buffer[: len(data)] = data
        self.bytes_read += len(data)
        return len(data)


class _Packed(io.BufferedReader):
    """Remembers whether its reader went on until there was nothing left."""

    has_more = False

    def read(self, size: int | None = -1, /) -> bytes:
        data = super().read(size)
        self.has_more = bool(data)
        return data


def uncompressed(name: str, stream: BinaryIO, size: int | None = None) -> Iterator[bytes]:
    source, expanded = _Counted(stream), 0
    packed = _Packed(source)
    # With no threads, xopen starts no outside program.
    with xopen(packed, "rb", threads=0) as file:
        while chunk := _read(name, file, size or _CHUNK_BYTES):
            expanded += len(chunk)
            allowed = max(limits.EXPANSION_FLOOR_BYTES, source.bytes_read * limits.EXPANSION_RATIO)
            if expanded > allowed:
                cause = f"it expands to over {limits.EXPANSION_RATIO} times its size"
                raise DataError(name, f"{cause}; if that is right, decompress it first")
            yield chunk
        # In joined xz or bzip2 files, Python stops in silence at a part that starts with damage.
        if packed.has_more:
            raise _damaged(name, "a part of it is damaged")


def _read(name: str, file: BinaryIO, size: int) -> bytes:
    try:
        return file.read(size)
    except Exception as error:  # xopen picks a library by platform, and each has its own errors.
        if isinstance(error, OSError) and error.errno:
            raise
        raise _damaged(name, error) from None


def _damaged(name: str, cause: object) -> DataError:
    return DataError(name, f"it can't be decompressed ({cause}); copy it again")
