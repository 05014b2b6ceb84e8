"""A file's lines as a stream that DuckDB scans on every core, where its own reader uses one."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fleetgauge.ingest import limits

# Larger blocks need a fresh allocation from the system each time, which is slower than the read.
BLOCK_BYTES = limits.MIB
_SCHEMA = pa.schema([("source_line", pa.int64()), ("line", pa.string())])


class LineStream:
    """Numbered lines of UTF-8 text with LF ends. An empty one is null. Each scan reads anew."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return pa.RecordBatchReader.from_batches(_SCHEMA, self._batches()).__arrow_c_stream__()

    def _batches(self) -> Iterator[pa.RecordBatch]:
        first = 1
        with self._path.open("rb") as file:
            while block := file.read(BLOCK_BYTES) + file.readline():
                lines = _lines(block if block.endswith(b"\n") else block + b"\n")
                yield pa.record_batch([np.arange(first, first + len(lines)), lines], _SCHEMA)
                first += len(lines)


def _lines(block: bytes) -> pa.Array:
    ends = np.flatnonzero(np.frombuffer(block, np.uint8) == ord("\n")) + 1
    offsets = np.concatenate([[0], ends]).astype(np.int32)
    has_text = np.packbits(np.diff(offsets) > 1, bitorder="little")
    buffers = [pa.py_buffer(part) for part in (has_text, offsets, block)]
    ended = pa.Array.from_buffers(pa.binary(), len(ends), buffers)
    return pc.binary_slice(ended, 0, -1).view(pa.string())
