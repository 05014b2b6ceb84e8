"""What a log says beside errors: repeats, GPU identities, link events and lost lines."""

from fleetgauge.ingest.readers.fault_logs.captures import PCI, groups, number, number_in
from fleetgauge.ingest.readers.fault_logs.line_forms import UPTIME
from fleetgauge.warehouse.sql_text import literal

_WORDS = ("NVRM", "SXid", "carrier", "message", "NVSwitch", "UUID: GPU-")
_REPEAT = r"^message repeated (\d{1,9}) times(: \[ *(.*)\])?"
_UUID = r"(GPU-[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12})"
_GPU_UUID = rf"(?:^NVRM: GPU at (?:PCI:)?|PCI Bus ID: ){PCI}(?::| .*UUID:) {_UUID}"
_GPU_SERIAL = rf"^NVRM: GPU {PCI}: GPU serial number is (\w+)"
_CARRIER = r"(?i)^(ib[\w.]*): (lost|gained) carrier"
_DROPS = (
    r"(?:Missed|Suppressed|printk:|\*\*|imjournal:|imklog:) (\d{1,12}) (?:kernel |printk )?messages"
    r"|kmsg buffer overrun|NVRM: Rate limiting"
)


def is_of_interest(line: str) -> str:
    return "(" + " or ".join(f"contains({line}, '{word}')" for word in _WORDS) + ")"


def entries(node: str) -> str:
    """SQL over `timed` that unwraps repeats and uptimes. `node` is SQL over `host`."""
    return f"""
        with counted as (
            select *, case when starts_with(message, 'message repeated')
                then {groups("message", _REPEAT, "count", "quote", "text")} end as repeat
            from timed
        ),
        unquoted as (
            select *, if(repeat.quote != '', repeat.text, message) as stamped from counted
        ),
        unwrapped as (
            select
                * exclude (message, stamped),
                trim(coalesce(substr(stamped, length(inner_stamp.prefix) + 1), stamped)) as text,
                repeat.count != '' and repeat.quote = '' as is_bare_repeat
            from (
                select *, case when starts_with(stamped, '[')
                    then {groups("stamped", f"^({UPTIME})", "prefix", "seconds")} end as inner_stamp
                from unquoted
            )
        ),
        -- An old syslogd says only that the line above was repeated.
        anchored as (
            select source_line, min(source_line) over (partition by run) - 1 as repeated_line
            from (
                select source_line, source_line - row_number() over (order by source_line) as run
                from unwrapped where is_bare_repeat
            )
        ),
        repeated as (
            select anchored.source_line, above.text as above_text, above.program as above_program
            from anchored join unwrapped as above on above.source_line = anchored.repeated_line
        )
        select
            source_line, line, lines, form, {node} as node, occurred_at, clock,
            is_clock_impossible, time_problem, source_remark,
            coalesce(above_program, program) as program,
            coalesce(above_text, text) as text,
            coalesce(try_cast(inner_stamp.seconds as double), uptime_s) as uptime_s,
            coalesce({number("repeat.count")}, 1) as repeats
        from unwrapped left join repeated using (source_line)
    """


# The serial's line names no GPU: it follows the line with the UUID.
GPU_SIGHTINGS = rf"""
    with said as (
        select
            *,
            {groups("text", _GPU_UUID, "address", "uuid")} as gpu,
            {groups("text", _GPU_SERIAL, "address", "serial")} as board,
            regexp_extract(lead(text) over (partition by node order by source_line),
                '^NVRM: GPU Board Serial Number: (\w+)$', 1) as next_serial
        from entries
        where program in ('kernel', 'nv-fabricmanager')
            and (starts_with(text, 'NVRM: GPU ') or contains(text, 'UUID: GPU-'))
    )
    select
        source_line, node, occurred_at as observed_at, gpu.address || board.address as pci_address,
        gpu.uuid as gpu_uuid, if(gpu.uuid != '', next_serial, board.serial) as serial
    from said where pci_address != '' and occurred_at is not null
"""

LINK_EVENTS = f"""
    select
        source_line, line as source_text, source_remark, node, occurred_at, repeats, change.link,
        if(lower(change.word) = 'lost', 'down', 'up') as event
    from (
        select *, {groups("text", _CARRIER, "link", "word")} as change
        from entries where contains(text, 'carrier')
    )
    where change.link != ''
"""

# A notice that gives no count stands for one line at least.
DROPPED_LINES = f"""
    case when (contains(text, 'messages') or contains(text, 'Rate limiting'))
        and regexp_matches(concat(program, ': ', text), {literal(_DROPS)})
    then coalesce({number_in("concat(program, ': ', text)", _DROPS)}, 1)
    end
"""
