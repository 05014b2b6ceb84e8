"""Unpacks tar and zip archives into the scratch folder, where each is read as a folder is."""

import errno
import io
import os
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from datetime import UTC, datetime
from itertools import count
from lzma import LZMAError
from pathlib import Path
from typing import IO, Any

from fleetgauge.ingest import limits
from fleetgauge.ingest.errors import UnknownFileError
from fleetgauge.ingest.pipeline.discovery import Candidate, discover, printable
from fleetgauge.ingest.text.compression import uncompressed
from fleetgauge.ingest.text.content import ZIP_MAGIC, is_tar
from fleetgauge.warehouse.errors import DataError

# Workbooks and other office documents are zip files too.
_DOCUMENT_MEMBERS = {"[Content_Types].xml", "mimetype", "xl/workbook.xml"}
# zipfile raises RuntimeError for a password or an unknown compression.
_DAMAGE = (
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
    LZMAError,
    EOFError,
    RuntimeError,
    ValueError,
    OverflowError,
)
_BAD_NAME = (errno.ENAMETOOLONG, errno.ENOTDIR, errno.EISDIR, errno.EEXIST, errno.EINVAL, None)
_numbers = count()

_Member = tuple[str, float, IO[bytes] | None]
"""Its name, its modification time, and its bytes if it is a regular file."""
_Lister = Callable[[Candidate], Iterator[_Member]]


def unpacked(candidates: Iterable[Candidate], scratch: Path) -> list[Candidate]:
    """Each archive's files in its place. One that can't be unpacked whole carries its refusal."""
    found = []
    for candidate in candidates:
        try:
            found += _Unpacking(candidate, scratch).files_of(candidate)
        except DataError as refusal:
            found.append(replace(candidate, refusal=refusal))
    return found


class _Unpacking:
    """One archive, with those inside it, under one set of limits."""

    def __init__(self, outermost: Candidate, scratch: Path) -> None:
        self._outermost, self._scratch = outermost, scratch
        self._members = self._bytes = 0

    def files_of(self, archive: Candidate, depth: int = 0) -> list[Candidate]:
        if (members := _lister(archive)) is None:
            return [archive]
        if depth == limits.ARCHIVE_LEVELS:
            raise self._past(f"archives are nested in it over {depth} deep")
        # `--node {parent}` then finds the node in gpu01.tar.gz.
        folder = (
            self._scratch / f"archive-{next(_numbers)}" / (archive.path.name.split(".")[0] or "_")
        )
        try:
            for member in members(archive):
                self._write(folder, *member)
        except (*_DAMAGE, OSError) as error:
            if isinstance(error, OSError) and error.errno not in _BAD_NAME:
                raise
            reason = getattr(error, "strerror", None) or str(error)[:200]
            raise DataError(
                archive.name,
                f"it can't be unpacked ({reason}); copy it again, or unpack it yourself",
            ) from None
        files = [file for file in discover([folder]) if file.is_from_folder]
        if not files:
            raise UnknownFileError(archive.name, "the archive holds no file to read")
        return [
            f for file in files for f in self.files_of(_within(archive, folder, file), depth + 1)
        ]

    def _write(self, folder: Path, name: str, modified_s: float, content: IO[bytes] | None) -> None:
        self._members += 1
        if self._members > limits.ARCHIVE_MEMBERS:
            raise self._past(f"it has over {limits.ARCHIVE_MEMBERS:,} members")
        parts = [part for part in name.replace("\\", "/").split("/") if part not in ("", ".", "..")]
        if len(parts) > limits.NESTING_LEVELS:
            raise self._past(f"its folders are nested over {limits.NESTING_LEVELS} deep")
        if content is None or not parts:
            return
        path = folder.joinpath(*parts)
        path.parent.mkdir(parents=True, exist_ok=True)
        packed = self._outermost.path.stat().st_size
        with content, path.open("wb") as file:
            while chunk := content.read(limits.MIB):
                self._bytes += file.write(chunk)
                if self._bytes > max(limits.EXPANSION_FLOOR_BYTES, packed * limits.EXPANSION_RATIO):
                    raise self._past(f"it expands to over {limits.EXPANSION_RATIO} times its size")
        os.utime(path, (modified_s, modified_s))

    def _past(self, cause: str) -> DataError:
        return DataError(self._outermost.name, f"{cause}; if that is right, unpack it first")


def _within(archive: Candidate, folder: Path, file: Candidate) -> Candidate:
    member = printable(file.path.relative_to(folder))
    return replace(
        file,
        is_simulated=file.is_simulated or archive.is_simulated,
        label=f"{archive.name}/{member}",
        location=f"{archive.full_path}/{member}",
    )


def _lister(candidate: Candidate) -> _Lister | None:
    """How to list the archive's members.

    None if it is no archive, can't be opened (its reader will say why), or is a pipe, which can't
    be read twice.
    """
    try:
        if candidate.is_standard_input or not candidate.path.is_file():
            return None
        with candidate.open() as stream:
            if stream.read(4) == ZIP_MAGIC:
                with zipfile.ZipFile(stream) as archive:
                    return (
                        _zip_members if _DOCUMENT_MEMBERS.isdisjoint(archive.namelist()) else None
                    )
            stream.seek(0)
            start = next(uncompressed(candidate.name, stream, tarfile.BLOCKSIZE), b"")
            return _tar_members if is_tar(start) else None
    except (DataError, OSError, *_DAMAGE):
        return None


def _zip_members(candidate: Candidate) -> Iterator[_Member]:
    with zipfile.ZipFile(candidate.path) as archive:
        for member in archive.infolist():
            is_file = not (member.is_dir() or stat.S_ISLNK(member.external_attr >> 16))
            year, month, day, hour, minute, second = member.date_time
            # Some writers leave the date at zero.
            time = datetime(year, month or 1, day or 1, hour, minute, second, tzinfo=UTC)
            yield member.filename, time.timestamp(), archive.open(member) if is_file else None


def _tar_members(candidate: Candidate) -> Iterator[_Member]:
    with candidate.open() as stream:
        chunks = uncompressed(candidate.name, stream)
        with tarfile.open(fileobj=_Stream(chunks), mode="r|") as archive:
            rest: Any = archive.fileobj
            for member in archive:
                content = archive.extractfile(member) if member.isfile() else None
                yield member.name, member.mtime, content
            # tarfile takes a cut or damaged header for the end.
            while padding := rest.read(limits.MIB):
                if padding.strip(b"\0"):
                    raise tarfile.ReadError("a member's header is damaged")
            if rest.tell() < archive.offset + tarfile.BLOCKSIZE:
                raise tarfile.ReadError("it is cut short")


class _Stream(io.RawIOBase):
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks, self._chunk = chunks, io.BytesIO()

    def readinto(self, buffer: Any) -> int:
        if not (size := self._chunk.readinto(buffer)):
            self._chunk = io.BytesIO(next(self._chunks, b""))
            size = self._chunk.readinto(buffer)
        return size
