"""Splits a log into its runs."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from fleetgauge.ingest.readers.nccl_tests.sizes import Layout, Size, are_numbers

_TIME = r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?"
_ANSI = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
# Of `kubectl logs --timestamps`, `srun --label` and `mpirun --tag-output`.
_LABELS = re.compile(rf"(?:\[?(?P<at>{_TIME})\]? )?(?: *\d+: ?|\[[\w,@-]+\] ?<std\w+>: ?)*")
_CLOCK = re.compile(rf"(?:# *)?(?:[A-Za-z ]{{1,20}}[:=] *)?({_TIME})")
_ROW_TIME = re.compile(rf"{_TIME}$")
_DEBUG = re.compile(r":\d+:\d+ \[\d+\] (?:\S+ )?NCCL (?:INFO|WARN|TRACE)")
_VERSION = re.compile(r"# *[nr]ccl-tests version (?:.*nccl-library=(\d+))?")
_STARTING = re.compile(r"# *Collective test starting: *(\S+)")
_SETTINGS = re.compile(r"# *nThreads?:? +\d+ +nGpus")
_RANK = re.compile(
    r"# +Rank +(\d+) +(?:Group +(\d+) +)?Pid +(\d+) +on +([\w.-]+) +device +\d+ +\[[^\]]*\] *(.*)"
)
_HEADER = re.compile(r"# +size +count +type\b.* (?:cpu)?time +algbw +busbw\b")
_ROW = re.compile(r"\d{1,15} +\d+ +[a-z]\w*(?: |$)")
_VERDICT = re.compile(r"# *(?:Out of bounds values|Bitwise mismatches) *: *\d+ +FAILED")
_AVERAGE = re.compile(r"# *Avg bus bandwidth *: *(\S+) *(FAILED)?")
_FAILURE = re.compile(r"(?:(?<![\w.-])([\w.-]+): )?Test (?:NCCL|CUDA|HIP) failure.*|Test timeout.*")
_PROGRAM = re.compile(r"\b([a-z_]+)_perf(?:_mpi)?\b")


@dataclass(frozen=True)
class Rank:
    group: str
    pid: str
    host: str
    device: str


@dataclass
class Run:
    line: int
    stated_at: str | None
    program: str | None
    """The last test program that the log named before this run, as a script may echo it."""
    name: str | None = None
    nccl_version: str | None = None
    has_settings: bool = False
    ranks: dict[int, Rank] = field(default_factory=dict)
    layout: Layout | None = None
    sizes: list[Size] = field(default_factory=list)
    broken_rows: list[tuple[int, str]] = field(default_factory=list)
    unfinished: tuple[int, list[str]] | None = None
    """A row is printed in parts, so other output can split it, and a failure can end it."""
    has_ended: bool = False
    average: str | None = None
    bad_result: str | None = None
    failure: str | None = None
    failed_hosts: list[str] = field(default_factory=list)

    @property
    def hosts(self) -> list[str]:
        return sorted({rank.host for rank in self.ranks.values()})

    @property
    def groups(self) -> int:
        return len({rank.group for rank in self.ranks.values()})


def split_runs(lines: Iterable[tuple[int, str]]) -> Iterator[Run]:
    run: Run | None = None
    clock = program = None
    for number, labelled in lines:
        labelled = _ANSI.sub("", labelled).strip()
        if stamp := _CLOCK.fullmatch(labelled):
            clock = stamp[1]
            continue
        labels = _LABELS.match(labelled)
        assert labels is not None
        line, clock = labelled[labels.end() :].strip(), labels["at"] or clock
        if stamp := _CLOCK.fullmatch(line):
            clock = stamp[1]
        elif line.startswith("#") and _begins_run(line, run):
            if run:
                yield run
            run, program = Run(number, clock, program), None
        elif not line.startswith("#") and "_perf" in line and (named := _PROGRAM.search(line)):
            program = named[1]
        if run and line.startswith("#"):
            _read_comment(run, line)
        elif run and not run.has_ended:
            _read_output(run, number, line)
    if run:
        yield run


def _begins_run(line: str, run: Run | None) -> bool:
    is_under_way = run is None or bool(run.has_settings or run.ranks or run.layout)
    if _VERSION.match(line) or _SETTINGS.match(line):
        return is_under_way
    if starting := _STARTING.match(line):
        return is_under_way or (run is not None and run.name not in (None, starting[1]))
    if _RANK.match(line) or _HEADER.match(line):
        # The top of a log may have been cut off or filtered out.
        return run is None or bool(run.sizes) or run.has_ended
    return False


def _read_comment(run: Run, line: str) -> None:
    if found := _RANK.match(line):
        run.ranks[int(found[1])] = Rank(found[2] or "0", found[3], found[4], found[5])
    elif found := _VERSION.match(line):
        run.nccl_version = found[1]
    elif found := _STARTING.match(line):
        run.name = found[1]
    elif _SETTINGS.match(line):
        run.has_settings = True
    elif _HEADER.match(line):
        run.layout = Layout(line[1:].split())
    elif _VERDICT.match(line):
        run.bad_result = line.lstrip("# ")
    elif found := _AVERAGE.match(line):
        _give_up_row(run)
        run.has_ended, run.average = True, found[1] if are_numbers([found[1]]) else None
        if found[2]:
            run.bad_result = run.bad_result or line.lstrip("# ")


def _read_output(run: Run, number: int, line: str) -> None:
    if "Test " in line and (failure := _FAILURE.search(line)):
        run.failure = run.failure or failure[0][:500]
        run.failed_hosts += filter(None, [failure[1]])
        return
    if debug := _DEBUG.search(line):
        line = _before_host(line[: debug.start()], run)
    if stamp := _ROW_TIME.search(line):
        line = line[: stamp.start()]
    cells = line.split()
    if _ROW.match(line):
        _give_up_row(run)
        run.unfinished = number, cells
    elif cells and run.unfinished and are_numbers(cells):
        run.unfinished[1].extend(cells)
    else:
        return
    if run.layout and (size := run.layout.read(*run.unfinished)):
        if stamp and not run.sizes:
            run.stated_at = stamp[0]
        run.sizes.append(size)
        run.unfinished = None


def _before_host(text: str, run: Run) -> str:
    """The text before an NCCL debug message, which starts mid-line with the host's name."""
    start, _, last = text.rpartition(" ")
    if not start:
        return ""
    host = next((host for host in run.hosts if last.endswith(host)), last)
    return text.removesuffix(host)


def _give_up_row(run: Run) -> None:
    if run.unfinished:
        run.broken_rows.append((run.unfinished[0], " ".join(run.unfinished[1])))
    run.unfinished = None
