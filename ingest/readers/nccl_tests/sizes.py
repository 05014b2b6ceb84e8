"""A row of results. Its columns vary with the version and the flags, so the header places them."""

import re
from dataclasses import dataclass

_NUMBER = re.compile(r"-?(?:\d+\.?\d*(?:e[-+]?\d+)?|inf|nan)\*?|N/A")
_TIMES = ("time", "cputime")


@dataclass(frozen=True)
class Size:
    """One message size. Times are in microseconds and bandwidths in GB/s."""

    source_line: int
    size_bytes: int
    data_type: str
    redop: str | None
    time_us: float | None
    algbw_gb_s: float | None
    busbw_gb_s: float | None
    in_place_time_us: float | None
    in_place_busbw_gb_s: float | None
    wrong: float | None


class Layout:
    """Some leading columns, then the same measures twice: out of place, and in place."""

    def __init__(self, names: list[str]) -> None:
        names = ["time" if name in _TIMES else name for name in names if name != "timestamp"]
        self._leading = names[: names.index("time")]
        self._measures = names[names.index("time") :]

    def read(self, line: int, cells: list[str]) -> Size | None:
        """None unless the cells are a whole row."""
        leading = self._leading
        # Some versions leave the operation blank for a collective that has none.
        if "redop" in leading and not "".join(cells[3:4]).isalpha():
            leading = [name for name in leading if name != "redop"]
        measured = cells[len(leading) :]
        if len(measured) != len(self._measures) or not are_numbers(measured):
            return None
        found: dict[str, list[float | None]] = {}
        for name, cell in zip(self._measures, measured, strict=True):
            is_missing = cell.lstrip("-") in ("N/A", "inf", "nan")
            found.setdefault(name, []).append(None if is_missing else float(cell.rstrip("*")))
        times, busbw = [*found["time"], None], [*found["busbw"], None]
        # The old column `error` is a rounding error, and no count of wrong values.
        wrong = [count for count in found.get("#wrong", []) if count is not None]
        return Size(
            line,
            int(cells[0]),
            cells[2],
            cells[3] if "redop" in leading else None,
            times[0],
            found["algbw"][0],
            busbw[0],
            times[1],
            busbw[1],
            sum(wrong) if wrong else None,
        )


def are_numbers(cells: list[str]) -> bool:
    return all(_NUMBER.fullmatch(cell) for cell in cells)
