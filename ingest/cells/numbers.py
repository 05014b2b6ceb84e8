"""SQL that reads numbers, with either decimal mark and with grouped thousands."""

from collections.abc import Sequence

from fleetgauge.ingest.reader import Reading

_SPACES = r"\x{20}\x{a0}\x{202f}\x{2009}''\x{2019}"
_MARKS = {"point": (".", ","), "comma": (",", ".")}


def _shape(mark: str) -> str:
    decimal, group = _MARKS[mark]
    whole = rf"(\d+|[1-9]\d{{0,2}}([{group}{_SPACES}]\d{{3}})+)"
    return rf"[-+\x{{2212}}]?({whole}([{decimal}]\d*)?|[{decimal}]\d+)([eE][-+]?\d+)?"


def number(text: str, mark: str) -> str:
    decimal, group = _MARKS[mark]
    bare = (
        f"translate(regexp_replace({text}, '[{group}{_SPACES}]', '', 'g'), '{decimal}\u2212', '.-')"
    )
    spelled = f"case when regexp_full_match({text}, '{_shape(mark)}') then {bare}::double end"
    return f"coalesce(try_cast({text} as double), {spelled})" if mark == "point" else spelled


def choose_decimal_mark(
    reading: Reading, relation: str, columns: Sequence[str], *, comma_may_be_decimal: bool
) -> str:
    """Decide whether the file's decimal mark is a point or a comma, or refuse the file."""
    if reading.options.decimal_mark or not columns:
        return reading.options.decimal_mark or "point"

    def first_of_each_reading(rows: str) -> dict[str, tuple[str, int]]:
        found = reading.db.execute(
            f"select regexp_full_match(cell, '{_shape('point')}') as as_point, "
            f"regexp_full_match(cell, '{_shape('comma')}') as as_comma, contains(cell, ','), "
            "arg_min(cell, source_line), min(source_line) from "
            f"(select source_line, unnest([{', '.join(columns)}]) as cell from {rows}) "
            "where regexp_matches(cell, '[.,]') and (as_point or as_comma) group by all"
        ).fetchall()
        return {_reading_of(*kinds): (cell, line) for *kinds, cell, line in found}

    if not comma_may_be_decimal:
        sample = first_of_each_reading(f"(from {relation} limit 5000)")
        if not sample.keys() & {"comma", "either with comma"}:
            return "point"
    seen = first_of_each_reading(relation)
    marks = seen.keys() & _MARKS.keys()
    doubtful = seen.get("either with comma") or (
        seen.get("either with point") if comma_may_be_decimal or "comma" in marks else None
    )
    if len(marks) == 1:
        return marks.pop()
    if example := seen.get("comma") or doubtful:
        raise reading.refuse(
            f"the decimal mark in '{example[0]}' is ambiguous; add --decimal-mark point or "
            "--decimal-mark comma",
            example[1],
        )
    return "point"


def _reading_of(as_point: bool, as_comma: bool, has_comma: bool) -> str:
    if as_point and as_comma:
        return "either with comma" if has_comma else "either with point"
    return "point" if as_point else "comma"
