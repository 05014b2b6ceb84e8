"""Turns a file's bytes, a chunk at a time, into UTF-8 with LF line ends."""

import codecs
import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence

from fleetgauge.warehouse.files.text_encoding import encoding_of

_Decoder = codecs.IncrementalDecoder
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
# Every stored source's id depends on this table, so it can't change.
_HASHED_AS = {chr(0xDC00 + n): bytes([n]).decode("cp1252", "replace") for n in range(128, 256)}


class Text:
    """One pass over a file. Its attributes are final once the pass is over.

    The hash doesn't depend on which 8-bit encoding is chosen, so a file that is read again with
    `--encoding` replaces its earlier reading.
    """

    def __init__(self, chunks: Iterable[bytes], stated: str | None, among: Sequence[str]) -> None:
        self._chunks, self._among = chunks, among
        self.encoding = stated
        """None while all is ASCII."""
        self.has_stray_bytes = False
        """Some bytes are no text in that encoding, and stand as U+FFFD."""
        self.digest = hashlib.sha256()
        self._decoders: tuple[_Decoder, _Decoder | None] | None = None

    def __iter__(self) -> Iterator[bytes]:
        after_return = False
        for chunk in self._chunks:
            text, hashed = self._decode(chunk)
            lines = _unix_lines(text, after_return)
            self.digest.update(lines if hashed is text else _unix_lines(hashed, after_return))
            after_return = text.endswith(b"\r")
            yield lines
        text, hashed = self._decode(b"", is_last=True)
        self.digest.update(hashed)
        yield text

    def _decode(self, chunk: bytes, *, is_last: bool = False) -> tuple[bytes, bytes]:
        """The chunk as it is read, and as it is hashed."""
        if self.encoding is None and chunk.isascii():
            return chunk, chunk
        if self._decoders is None:
            self.encoding = self.encoding or encoding_of(_whole(chunk), self._among) or "utf_8"
            self._decoders = _decoders(self.encoding)
        for_text, for_hash = self._decoders
        text, strays = _STRAY_BYTE.subn("\ufffd", for_text.decode(chunk, is_last))
        self.has_stray_bytes |= strays > 0
        if for_hash is None:
            return (encoded := _utf8(text)), encoded
        hashed = _STRAY_BYTE.sub(lambda byte: _HASHED_AS[byte[0]], for_hash.decode(chunk, is_last))
        return _utf8(text), _utf8(hashed)


def _decoders(encoding: str) -> tuple[_Decoder, _Decoder | None]:
    decoder = codecs.getincrementaldecoder(encoding)
    if codecs.lookup(encoding).name.startswith(("utf-16", "utf-32")):
        return decoder("replace"), None
    return decoder("surrogateescape"), codecs.getincrementaldecoder("utf_8")("surrogateescape")


def _whole(chunk: bytes) -> bytes:
    """Trim a long chunk so that it doesn't end inside a character, which would fit no encoding."""
    ends = range(len(chunk) // 4 * 4 - 4, 65_536, -4)
    head = chunk[: next((end for end in ends if chunk[end : end + 2].isascii()), None)]
    return chunk if head.isascii() else head


def _utf8(text: str) -> bytes:
    # Files that were joined carry a byte-order mark at each seam.
    return text.replace("\ufeff", "").encode()


def _unix_lines(chunk: bytes, after_return: bool) -> bytes:
    """End every line with LF, and drop the runs of NUL that a crash leaves in a log."""
    if after_return:
        chunk = chunk.removeprefix(b"\n")
    if b"\r" in chunk:
        chunk = chunk.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return chunk.replace(b"\0", b"") if b"\0" in chunk else chunk
