"""Reads JSON a value at a time, with line numbers and within the limits of size and depth."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TextIO

from fleetgauge.ingest import limits
from fleetgauge.ingest.reader import Reading
from fleetgauge.warehouse.errors import DataError

_SPACE = re.compile(r"\s*")
_STRINGS_AND_FILLER = re.compile(r'"[^"\\]*+(?:\\.[^"\\]*+)*+"|[^"\[\]{}]+')


@dataclass(frozen=True)
class JsonValue:
    line: int
    value: Any
    text: str


def json_values(
    reading: Reading,
    path: tuple[str, ...] = (),
    *,
    numbers_as_text: bool = False,
    on_other_key: Callable[[str, JsonValue], None] = lambda key, value: None,
) -> Iterator[JsonValue]:
    """Yield what lies under the keys `path` in each document of a file: a list's items, one by one.

    With no path that is the items of a JSON array, the lines of JSON Lines, or one whole document.
    """
    with reading.copy.path.open(encoding="utf-8") as file:
        cursor = _Cursor(reading, file, numbers_as_text)
        while cursor.peek():
            yield from _under(cursor, path, on_other_key)


def _under(
    cursor: "_Cursor", path: tuple[str, ...], on_other_key: Callable[[str, JsonValue], None]
) -> Iterator[JsonValue]:
    if not path and cursor.peek() == "[":
        for _ in cursor.members("]"):
            yield cursor.value()
    elif not path:
        yield cursor.value()
    elif cursor.peek() != "{":
        cursor.value()
    else:
        for _ in cursor.members("}"):
            key = cursor.value().value
            cursor.expect(":")
            if key == path[0]:
                yield from _under(cursor, path[1:], on_other_key)
            else:
                on_other_key(key, cursor.value())


class _Cursor:
    def __init__(self, reading: Reading, file: TextIO, numbers_as_text: bool) -> None:
        self._reading, self._file = reading, file
        # As text, the version 1.10 doesn't become 1.1.
        number = str if numbers_as_text else None
        self._decoder = json.JSONDecoder(
            parse_float=number, parse_int=number, parse_constant=number, strict=False
        )
        self._buffer, self._position, self._line = "", 0, 1

    def peek(self) -> str:
        """The next character that isn't space, or nothing at the end of the file."""
        while True:
            space = _SPACE.match(self._buffer, self._position)
            assert space is not None
            self._advance(space.end())
            if self._position < len(self._buffer) or not self._fill():
                return self._buffer[self._position : self._position + 1]

    def expect(self, character: str) -> None:
        if self.peek() != character:
            raise self._invalid(f"expecting '{character}'", self._line)
        self._advance(self._position + 1)

    def members(self, closer: str) -> Iterator[None]:
        """Step into a list or an object, stopping before each member."""
        self._advance(self._position + 1)
        while self.peek() != closer:
            yield
            if self.peek() != closer:
                self.expect(",")
        self.expect(closer)

    def value(self) -> JsonValue:
        self.peek()
        value, end = self._decode()
        found = JsonValue(self._line, value, self._buffer[self._position : end])
        if _is_too_deep(found.text):
            raise self._too_deep()
        self._advance(end)
        return found

    def _decode(self) -> tuple[Any, int]:
        while True:
            try:
                value, end = self._decoder.raw_decode(self._buffer, self._position)
            except RecursionError:
                raise self._too_deep() from None
            except json.JSONDecodeError as error:
                is_cut = error.pos > len(self._buffer) - 20 or "Unterminated" in error.msg
                if not (is_cut and self._fill()):
                    line = self._line + self._buffer.count("\n", self._position, error.pos)
                    raise self._invalid(error.msg.lower(), line) from None
            except ValueError:
                raise self._invalid("a number has thousands of digits", self._line) from None
            else:
                # A number near the buffer's end may go on.
                if end < len(self._buffer) - 2 or not self._fill():
                    return value, end

    def _advance(self, position: int) -> None:
        self._line += self._buffer.count("\n", self._position, position)
        self._position = position

    def _fill(self) -> bool:
        pending = len(self._buffer) - self._position
        if pending >= limits.JSON_VALUE_BYTES:
            cause = f"one JSON value is over {limits.JSON_VALUE_BYTES // limits.MIB} MiB"
            raise self._reading.refuse(f"{cause}; export it in parts", self._line)
        more = self._file.read(max(limits.MIB, pending))
        if more:
            self._buffer, self._position = self._buffer[self._position :] + more, 0
        return bool(more)

    def _invalid(self, cause: str, line: int) -> DataError:
        return self._reading.refuse(f"it is not valid JSON ({cause}); export it again", line)

    def _too_deep(self) -> DataError:
        cause = f"the JSON is nested over {limits.NESTING_LEVELS} levels deep"
        return self._reading.refuse(f"{cause}; is this the right file?", self._line)


def _is_too_deep(text: str) -> bool:
    if text.count("[") + text.count("{") <= limits.NESTING_LEVELS:
        return False
    depth = 0
    for bracket in _STRINGS_AND_FILLER.sub("", text):
        depth += 1 if bracket in "[{" else -1
        if depth > limits.NESTING_LEVELS:
            return True
    return False
