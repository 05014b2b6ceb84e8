"""Splits `sacct -P` output, in which nothing is quoted and free text can hold anything.

One scan takes every regular line. The few others are joined or matched afterwards.
"""

from collections.abc import Iterable, Iterator

from fleetgauge.ingest import limits
from fleetgauge.ingest.plain.grid import TOTALS
from fleetgauge.ingest.reader import Reading
from fleetgauge.ingest.readers.slurm_jobs import fields
from fleetgauge.ingest.readers.slurm_jobs.attempts import Records
from fleetgauge.ingest.readers.slurm_jobs.layout import Layout, delimited_header
from fleetgauge.warehouse.sql_text import literal

# Stands in for the delimiter, so that a pattern can say "anything but it".
_MARK = "\x1f"
_TIME = r"|Unknown|None|[^\x1f]*[0-9][^\x1f]*"
_TRES = r'"?(?:[\w/:.-]+=[\w.:-]+(?:{comma}[\w/:.-]+=[\w.:-]+)*)?"?'
_SHAPES = {
    "jobid": r"[0-9]+(?:[_+][0-9]+|_\[(?:[0-9%:.-]|{comma})*\]?)?(?:\.[\w+]+)?",
    "jobidraw": r"[0-9]+(?:\.[\w+]+)?",
    "state": r"[A-Z_]+(?:{space}by{space}[0-9]+)?",
    "exitcode": r"(?:[0-9]+:[0-9]+)?",
    "nodelist": r'None{space}assigned|"?(?:[\w.()\[\]-]|{comma})*"?',
    "flags": r'"?(?:[A-Za-z]|{comma})*"?',
    "": "",
    **dict.fromkeys(("alloctres", "reqtres"), _TRES),
    **dict.fromkeys((*fields.TIMES, "eligible"), _TIME),
    **dict.fromkeys(("elapsed", "elapsedraw", "suspended", "restarts"), "[0-9:-]*"),
    **dict.fromkeys(("nnodes", "allocnodes"), "[0-9.KM]*"),
}


def split_delimited(reading: Reading, layout: Layout) -> Records:
    _scan(reading, layout)
    mended = reading.load(
        ("source_line", "line", "problem", "stray"), _Mender(reading, layout).mend(_odd(reading))
    )
    reading.db.execute("delete from records where text is not null")
    reading.db.execute(f"insert into records by name {_matched(layout, mended)}")
    if "jobname" in (layout.names[0], layout.names[-1]):
        _complete_names(reading, mended, is_first=layout.names[0] == "jobname")
    if reading.copy.ends_mid_line and layout.names[-1] in set(fields.USED) - fields.FREE_TEXT:
        reading.warn("its last line has no line end; if the file was cut, export it again")
    return Records("records", frozenset(layout.used))


def _scan(reading: Reading, layout: Layout) -> None:
    """Make the table `records`. Successful steps are dropped: they add nothing, and are many."""
    cell = {name: f"cells[{at + 1}]" for name, at in layout.used.items()}
    if layout.delimiter in (",", ";", "\t"):
        # A spreadsheet that saved the file has quoted the lists.
        cell |= {n: f"trim({cell[n]}, chr(34))" for n in ("alloctres", "nodelist") if n in cell}
    job_id = cell[layout.id_field]
    failed = fields.step_failed(job_id, cell["state"], cell.get("exitcode", "null"))
    reading.db.execute(f"""
        create table records as
        select source_line, if(is_odd, line, null) as text, null::varchar as problem,
            null::varchar as remark, {", ".join(f"{sql} as c_{n}" for n, sql in cell.items())}
        from (
            -- An id starts with a digit, and a repeated header does not.
            select *, len(cells) != {len(layout.names)} or {job_id} not between '0' and ':'
                as is_odd
            from (
                -- Without the unnest, DuckDB splits the line anew for each cell in the filter.
                select *, unnest([string_split(line, {literal(layout.delimiter)})]) as cells
                from ({reading.lines_query()})
                where source_line > {layout.header_lines} and line is not null
            )
        )
        where is_odd or not {fields.is_step(job_id)} or {failed}
    """)


def _complete_names(reading: Reading, mended: str, *, is_first: bool) -> None:
    """Rejoin a job name that has line breaks, when it is the record's first or last field."""
    name = "lines || chr(10) || c_jobname" if is_first else "c_jobname || chr(10) || lines"
    reading.db.execute(f"""
        update records set c_jobname = {name}
        from (
            select {"max(number) + 1" if is_first else "min(number) - 1"} as owner,
                string_agg(stray, chr(10) order by number) as lines
            from (
                select stray, source_line::bigint as number,
                    number - row_number() over (order by number) as run
                from {mended} where stray is not null
            )
            group by run
        )
        where source_line = owner
    """)


def _odd(reading: Reading) -> Iterator[tuple[int, str]]:
    ((schema,),) = reading.db.execute("select current_schema()").fetchall()
    with reading.db.cursor() as cursor:
        cursor.execute(
            f"select source_line, text from {schema}.records where text is not null order by 1"
        )
        while batch := cursor.fetchmany(10_000):
            yield from batch


_Mended = tuple[int, str | None, str | None, str | None]
"""(line number, record or line, its problem if any, a stray line of free text)."""


class _Mender:
    """Joins the lines of records whose free text holds line breaks."""

    def __init__(self, reading: Reading, layout: Layout) -> None:
        self._reading, self._layout = reading, layout
        self._text_at = {at for at, name in enumerate(layout.names) if name in fields.FREE_TEXT}
        self._last = len(layout.names) - 1

    def mend(self, lines: Iterable[tuple[int, str]]) -> Iterator[_Mended]:
        held: list[tuple[int, str]] = []
        at = size = 0
        for number, line in lines:
            breaks = line.count(self._layout.delimiter)
            # Empty lines within a record are not in the scan.
            if held and (breaks >= self._last or number > held[-1][0] + 3):
                yield from self._unfinished(held)
                held = []
            if self._is_header(number, line) or (not held and self._is_filler(line)):
                continue
            at, size = (at + breaks, size + len(line)) if held else (breaks, len(line))
            held.append((number, line))
            if at >= self._last:
                yield held[0][0], "\n".join(text for _, text in held), None, None
                held = []
            elif size > limits.LINE_BYTES or not any(text <= at for text in self._text_at):
                yield from self._unfinished(held)
                held = []
        yield from self._unfinished(held)

    def _is_filler(self, line: str) -> bool:
        """What a spreadsheet or a chat adds around the records."""
        is_total = line.split(self._layout.delimiter)[0] in TOTALS and ":" not in line
        return is_total or not line.replace(self._layout.delimiter, "").strip(" \t-=`")

    def _is_header(self, number: int, line: str) -> bool:
        header = delimited_header(line, number)
        if header and header.names != self._layout.names:
            cause = "another export with other fields starts here; ingest the two apart"
            raise self._reading.refuse(cause, number)
        return header is not None

    def _unfinished(self, held: list[tuple[int, str]]) -> Iterator[_Mended]:
        for number, line in held:
            cells = line.split(self._layout.delimiter)
            if self._text_at & {0, self._last} and self._is_mere_text(number, cells):
                self._reading.warn("lines that are no records were read as part of a free text")
                yield number, None, None, line
            else:
                yield number, line, f"it has {len(cells)} of {self._last + 1} fields", None

    def _is_mere_text(self, number: int, cells: list[str]) -> bool:
        copy = self._reading.copy
        return not (
            len(cells) > 2
            or cells[0].startswith("sacct: ")
            or any(fields.JOB_OR_STEP_ID.fullmatch(cell) for cell in cells)
            or (copy.ends_mid_line and number == copy.line_count)
        )


def _matched(layout: Layout, mended: str) -> str:
    """Match lines with too many delimiters, which belong to free text.

    If it is ambiguous which field has them, the fields that depend on that are unknown.
    """
    delimiter = literal(layout.delimiter)
    names = [name for name in layout.names if name in layout.used]
    groups = list(dict.fromkeys(names))
    lazy, greedy = (literal(_pattern(layout, text)) for text in (".*?", ".*"))
    cells = ", ".join(
        f"""if(lazy['{name}'] = greedy['{name}'], nullif(replace(
            {"lazy['jobname']" if name == "jobname" else f"trim(lazy['{name}'], chr(34))"},
            '{_MARK}', {delimiter}), ''), null) as c_{name}"""
        for name in groups
    )
    return f"""
        select source_line::bigint as source_line, line as text, {cells},
            coalesce(problem, if(lazy['{layout.id_field}'] = '',
                'its fields do not fit the header; export one free-text field, last', null))
                as problem,
            if(lazy = greedy, null, 'the delimiter is also inside a field, so some fields are '
                || 'unknown; export with -P and one free-text field, last') as remark
        from (
            select *, regexp_extract(marked, {lazy}, {groups}) as lazy,
                regexp_extract(marked, {greedy}, {groups}) as greedy
            from (
                select *, replace(line, {delimiter}, '{_MARK}') as marked
                from {mended} where line is not null
            )
        )
    """


def _pattern(layout: Layout, free_text: str) -> str:
    comma, space = (_MARK if layout.delimiter == mark else mark for mark in ", ")
    parts = []
    for at, name in enumerate(layout.names):
        shape = _SHAPES.get(name, r"[^\x1f]*").format(comma=comma, space=space)
        if name in fields.FREE_TEXT:
            shape = free_text
        elif not name.endswith("tres") or "".join(layout.names[at + 1 : at + 2]).endswith("tres"):
            # Where the delimiter is a comma, a list may end anywhere, unless the next field shows.
            shape = shape.replace(")*", ")" + free_text.removeprefix("."))
        parts.append(f"({shape})" if layout.used.get(name) == at else f"(?:{shape})")
    return f"(?s)^{_MARK.join(parts)}$"
