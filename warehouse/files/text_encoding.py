"""Names the encoding of a file that doesn't state it."""

from collections.abc import Sequence
from math import inf

from charset_normalizer import from_bytes

UNICODE = ("utf_8", "utf_16", "utf_32")
"""The encodings that programs write. With more choices, one stray byte could garble a log."""
AS_SAVED = (*UNICODE, "cp1252", "utf_16_le", "utf_16_be")
"""The encodings that editors and spreadsheets save in."""
_MOST_CHAOS = 0.2


def encoding_of(data: bytes, among: Sequence[str] = AS_SAVED) -> str | None:
    # The library's own threshold and ranking would take UTF-8 with an arrow in it for cp1252.
    fits = from_bytes(data, cp_isolation=list(among), threshold=inf, preemptive_behaviour=False)
    likely = [fit.encoding for fit in fits if fit.encoding in UNICODE or fit.chaos < _MOST_CHAOS]
    return min(likely, key=among.index, default=None)
