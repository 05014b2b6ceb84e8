"""Compressed streams are read whole or refused, without any outside program."""

import bz2
import errno
import gzip
import io
import lzma
import random
import subprocess
from contextlib import suppress

import pytest
import zstandard

from fleetgauge.ingest.text.compression import uncompressed
from fleetgauge.warehouse import DataError

TEXT = random.Random(0).randbytes(150).hex().encode()
FORMATS = {
    "gzip": gzip.compress,
    "xz": lzma.compress,
    "bzip2": bz2.compress,
    "zstd": zstandard.ZstdCompressor(write_checksum=True).compress,
}
each_format = pytest.mark.parametrize("compress", FORMATS.values(), ids=FORMATS)


def read(data):
    return b"".join(uncompressed("file", io.BytesIO(data)))


@each_format
def test_joined_files_are_read_whole_in_even_chunks(compress, monkeypatch):
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **_: pytest.fail(f"it started {a}"))
    chunks = list(uncompressed("file", io.BytesIO(compress(TEXT) * 2), 256))
    assert (b"".join(chunks), list(map(len, chunks))) == (TEXT * 2, [256, 256, 88])


@each_format
def test_a_file_cut_anywhere_is_refused(compress):
    one = compress(TEXT)
    # Under six bytes may be too few to tell the format by.
    for end in {*range(6, 2 * len(one))} - {len(one)}:
        with pytest.raises(DataError, match="can't be decompressed"):
            read((one * 2)[:end])


@each_format
@pytest.mark.parametrize("whole_before", [0, 1])
def test_a_damaged_file_is_refused(compress, whole_before):
    damaged = bytearray(compress(random.Random(0).randbytes(30_000)))
    damaged[8:20] = b"\xff" * 12
    with pytest.raises(DataError, match="can't be decompressed"):
        read(compress(TEXT) * whole_before + damaged)


@each_format
def test_damage_anywhere_in_a_short_last_part_loses_nothing_in_silence(compress):
    one = compress(TEXT)
    for at in range(len(one)):
        # Some bytes, such as gzip's time, don't matter.
        with suppress(DataError):
            assert read(one + one[:at] + bytes([one[at] ^ 0xFF]) + one[at + 1 :]) == TEXT * 2


def test_the_content_decides_and_not_the_name(tmp_path):
    (tmp_path / "plain.gz").write_bytes(TEXT)
    with (tmp_path / "plain.gz").open("rb") as file:
        assert list(uncompressed("plain.gz", file)) == [TEXT]


def test_a_failing_disk_is_not_taken_for_a_damaged_file():
    class Failing(io.BytesIO):
        def read(self, size):
            if self.tell():
                raise OSError(errno.EIO, "Input/output error")
            return super().read(size)

    with pytest.raises(OSError, match="Input/output"):
        list(uncompressed("file", Failing(gzip.compress(TEXT))))
