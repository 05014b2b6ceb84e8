"""Splits the lines of a text log into stamp, host, program and message.

Splitting costs far more than scanning, so only two kinds of line are split: those with a word of
interest, and the first and last of each host's day, which show what the log covers.
"""

from fleetgauge.ingest.reader import Reading
from fleetgauge.ingest.readers.fault_logs import line_forms
from fleetgauge.ingest.readers.fault_logs.line_forms import LEAD, SENDER, Form, Layout
from fleetgauge.ingest.readers.fault_logs.messages import is_of_interest
from fleetgauge.warehouse.sql_text import literal

_BLOCKS = 5_000


def split_lines(reading: Reading, layout: Layout | None) -> None:
    """Make the table `split`, which `clocks.place_in_time` describes."""
    forms = [*line_forms.FORMS]
    if layout and layout.form is line_forms.JOURNAL_MONOTONIC:
        forms[forms.index(line_forms.DMESG)] = layout.form
    choose_lines(reading, _stretch(reading, layout), is_of_interest("line"))
    split = _split(forms, "chosen")
    if layout and (is_routine := _is_routine(layout)):
        split = f"""
            with judged as materialized (select *, {is_routine} as is_routine from chosen)
            from ({_split(forms, "(from judged where not is_routine)")})
            union all by name ({_split_routine(layout, "(from judged where is_routine)")})
        """
    reading.db.execute(f"create table split as {split}; drop table chosen")


def choose_lines(reading: Reading, stretch: str, is_wanted: str) -> None:
    """Make the table `chosen`, in one scan: the wanted lines, and the ends of each stretch."""
    reading.db.execute(f"""
        create table chosen as
        with stretches as materialized (
            select
                min(source_line) as first_number, arg_min(line, source_line) as first_line,
                max(source_line) as last_number, arg_max(line, source_line) as last_line,
                count(*) as lines
            from ({reading.lines_query()}) where line is not null
            group by {stretch}, case when {is_wanted} then source_line end
        )
        select first_number as source_line, first_line as line, lines from stretches
        union all
        select last_number, last_line, 0 from stretches where lines > 1
    """)


def _stretch(reading: Reading, layout: Layout | None) -> str:
    """SQL that is the same for a run of lines from one host."""
    block = f"source_line // {reading.copy.line_count // _BLOCKS + 1}"
    if layout is None:
        return block
    example = layout.example
    if example[1]:
        return f"left(line, instr(line, ': ')), {block}"
    if layout.form.day_width is None:
        return block
    if layout.form is line_forms.JOURNAL_MONOTONIC:
        return rf"regexp_extract(line, '\] ([^ ]+)', 1), {block}"
    host = f"regexp_extract(line, '^(?:[^ ]+ +){{{len(example[0].split())}}}([^ ]+)', 1)"
    return f"left(line, {example.start(2) + layout.form.day_width}), {host}"


def _is_routine(layout: Layout) -> str | None:
    """SQL for a line of no interest that begins as the example does, and then `host program: `."""
    example = layout.example
    if not layout.form.day_width or example.start(2) > 0:
        return None
    stamp = "".join(r"\d" if letter.isdigit() else f"[{letter}]" for letter in example[0])
    pattern = literal(rf"^{stamp}[\w.-]*[\w.] [\w./-]+(?:\[\d+\])?: ")
    is_coloured = "contains(line, chr(27))"
    return f"regexp_matches(line, {pattern}) and not ({is_of_interest('line')} or {is_coloured})"


def _split_routine(layout: Layout, lines: str) -> str:
    """SQL that takes only the time, host and program from routine lines, without a regex."""
    return f"""
        select
            source_line, lines, {literal(layout.form.name)} as form, '' as message,
            left(line, {layout.example.end(2)}) as stamp,
            {_before(" ", "rest")} as host,
            {_before("[", "tag || '['")} as program
        from (
            select *, substr(line, {layout.example.end() + 1}) as rest,
                {_before(":", "substr(rest, instr(rest, ' ') + 1)")} as tag
            from {lines}
        )
    """


def _before(mark: str, text: str) -> str:
    """SQL for the text before a mark. It is faster than `split_part`, which splits all the text."""
    return f"left({text}, instr({text}, '{mark}') - 1)"


def _split(forms: list[Form], lines: str) -> str:
    header = f"^({LEAD}(?:{'|'.join(form.pattern for form in forms)}))"
    groups = ["header", "lead_host", *(form.name for form in forms)]
    sender_groups = ["sender", "host", "program", "pid", "host_5424", "program_5424", "host_alone"]
    which_form = " ".join(f"when h.{form.name} != '' then '{form.name}'" for form in forms)
    with_sender = ", ".join(literal(form.name) for form in forms if form.day_width is not None)
    return f"""
        with stamped as (
            select *, regexp_extract(line, {literal(header)}, {groups}) as h
            from {line_forms.uncoloured(lines)}
        ),
        formed as (
            select
                source_line, line, lines, h.lead_host,
                case {which_form} end as form,
                concat({", ".join(f"h.{form.name}" for form in forms)}) as stamp,
                substr(line, length(h.header) + 1) as rest
            from stamped
        ),
        sent as (
            select *, regexp_extract(
                if(form in ({with_sender}) and not starts_with(rest, 'NVRM: '), rest, ''),
                {literal(f"^({SENDER})")}, {sender_groups}
            ) as s
            from formed
        )
        select
            source_line, line, lines, form, stamp,
            nullif(coalesce(nullif(concat(s.host, s.host_5424, s.host_alone), ''), lead_host), '')
                as host,
            case
                when s.host_alone != '' then 'syslogd'
                when s.sender != '' then concat(s.program, s.program_5424)
                when form = 'fabric_manager' then 'nv-fabricmanager'
                when form not in ({with_sender})
                    or regexp_matches(rest, '^{line_forms.DRIVER_PREFIX}') then 'kernel'
            end as program,
            substr(rest, length(s.sender) + 1) as message,
            case
                when form = 'kmsg' then try_cast(stamp as double) / 1e6
                when form in ('dmesg', 'monotonic') then try_cast(stamp as double)
            end as uptime_s
        from sent
    """
