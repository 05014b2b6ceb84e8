"""How each kind of text log begins a line. The patterns suit both Python and DuckDB."""

import re
from dataclasses import dataclass

from fleetgauge.ingest.text.content import Head

_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
_TIME = r"\d\d:\d\d:\d\d"
_DATE = r"\d{4}-\d\d-\d\d"
_OFFSET = r"[+-]\d\d:?\d\d"
UPTIME = r"\[ *(\d+\.\d{6})\d*\](?: ?\[ *[TC]\d+\])? *"
# dmesg and journalctl colour their errors on a terminal, as under `ssh -t`.
_COLOUR = r"\x1b\[[\d;:]*[mK]"

# The node that pdsh or clush puts first, then the level of `dmesg --decode` or `dmesg -r`.
LEAD = r"(?:([\w.-]+): )?(?:\w+ *:\w+ *: |<\d+>(?:1 )?)?"
# A host and a program as syslog writes them, then as RFC 5424 does, then a host alone.
SENDER = (
    r"(?:(?:([\w.:-]*[\w.]) )?([^\s:\[]+)(\[\d+\])?: +"
    r"|([\w.:-]+) (\S+) \S+ \S+ - +|([\w.:-]+) last )"
)
DRIVER_PREFIX = r"\s*(?:NVRM: |nvidia-nvswitch\d+: )"


@dataclass(frozen=True)
class Form:
    name: str
    pattern: str
    """With one group, for the stamp."""
    day_width: int | None = None
    """Where a sender follows the stamp: how many of the stamp's characters give the day."""


FABRIC_MANAGER = Form(
    "fabric_manager", rf"\[({_MONTH} +\d\d? \d{{4}} {_TIME})\] \[\w+\] \[tid \d+\] *"
)
DMESG = Form("dmesg", UPTIME)
KMSG = Form("kmsg", r"\d+,\d+,(\d+),[-c+][^;]*;")
JOURNAL_MONOTONIC = Form("monotonic", UPTIME, 0)
FORMS = (
    DMESG,
    KMSG,
    Form("dmesg_ctime", rf"\[\S+ ({_MONTH} +\d\d? {_TIME} \d{{4}})\] *"),
    Form("dmesg_iso", rf"({_DATE}T{_TIME},\d{{6}}{_OFFSET}) +"),
    Form("iso", rf"({_DATE}[T ]{_TIME}(?:\.\d+)?(?:Z|{_OFFSET})?) +", 10),
    Form("utc", rf"\w{{3}} ({_DATE} {_TIME}) UTC +", 10),
    Form("unix", r"(\d{10}\.\d{6}) +", 5),
    Form("classic", rf"({_MONTH} +\d\d? {_TIME}(?:\.\d+)?) +", 6),
    FABRIC_MANAGER,
)


@dataclass(frozen=True)
class Layout:
    """The form of most of a file's lines, and one line that shows it."""

    form: Form
    example: re.Match[str]
    senders: tuple[str, ...]
    """The programs that wrote the first lines, each with `[]` where it gave a process id."""


def layout_of(head: Head, least_share: float = 0) -> Layout | None:
    """Find the form that most lines have. Indented lines are continuations, and are ignored."""
    plain = (re.sub(_COLOUR, "", line[:400]) for line in head.lines)
    lines = [line for line in plain if not line.startswith((" ", "\t", "-- "))]
    found = {form: _matches(form, lines) for form in FORMS}
    form = max(FORMS, key=lambda form: len(found[form]))
    matches = found[form]
    if not matches or len(matches) < least_share * len(lines):
        return None
    sent = [s for m in matches if (s := re.match(SENDER, m.string[m.end() :], re.ASCII))]
    if form is DMESG and 2 * sum(s[2] == "kernel" or bool(s[1] and s[3]) for s in sent) > len(
        lines
    ):
        form = JOURNAL_MONOTONIC
    senders = tuple(f"{s[2] or s[5] or ''}{'[]' if s[3] else ''}" for s in sent)
    return Layout(form, matches[0], senders)


def uncoloured(relation: str) -> str:
    """SQL for a relation whose `line` has lost its terminal colours."""
    return (
        f"(select * replace (regexp_replace(line, '{_COLOUR}', '', 'g') as line) from {relation})"
    )


def _matches(form: Form, lines: list[str]) -> list[re.Match[str]]:
    pattern = re.compile(LEAD + form.pattern, re.ASCII)
    return [match for line in lines if (match := pattern.match(line))]
