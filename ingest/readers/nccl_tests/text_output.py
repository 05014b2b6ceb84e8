"""The output of nccl-tests, in old columns or new, with any number of runs in a file."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import astuple

from fleetgauge.ingest.options import ReadOptions
from fleetgauge.ingest.reader import Reader, Reading, Rows
from fleetgauge.ingest.readers.nccl_tests.naming import UNNAMED, collective_of
from fleetgauge.ingest.readers.nccl_tests.runs import Run, split_runs
from fleetgauge.ingest.readers.training.scan import DIALECTS
from fleetgauge.ingest.tables.collective_results import TABLE
from fleetgauge.ingest.text.content import Head

_SIGNATURE = re.compile(
    r"# *(?:nThreads?:? +\d+ +nGpus|Collective test starting: |size +count +type .{0,40} algbw )"
)
_SETUP_WORDS = re.compile(
    r"invalid (?:usage|argument|device)|out of memory|driver version|no kernel image|not yet init"
)
_HARDWARE_WORDS = re.compile("uncorrectable|ECC error")

Record = dict[str, object]


def is_nccl_tests(head: Head) -> bool:
    """False for a training job's log, even one that begins with an nccl-tests check."""
    if head.is_json or not _SIGNATURE.search(head.text):
        return False
    text = head.text.replace("slurmstepd", "")
    return not any(re.search(dialect.signature, text) for dialect in DIALECTS)


def _detect(head: Head, options: ReadOptions) -> bool:
    return is_nccl_tests(head)


def _read(reading: Reading) -> Iterator[Rows]:
    yield reading.records(TABLE, _records(reading))
    # Two runs never measure exactly the same, so identical output at another time is a copy.
    reading.is_sighting = False


def _records(reading: Reading) -> Iterator[Record]:
    seen: Counter[str] = Counter()
    for run in split_runs(_whole_lines(reading)):
        described = _described(reading, run) | _outcome(reading, run)
        # Most logs hold no time, so a run is known by its processes and its first result.
        first = astuple(run.sizes[0])[1:] if run.sizes else run.failure
        when = run.stated_at or reading.options.as_of
        identity = repr((described["nodes"], run.name, run.ranks, first, when))
        digest = hashlib.sha256(identity.encode()).hexdigest()[:24]
        seen[digest] += 1
        described["run_key"] = f"{digest}-{seen[digest]}"
        for size in run.sizes:
            yield described | vars(size)
        if not run.sizes:
            yield described | {"source_line": run.line}
        for line, text in run.broken_rows:
            problem = "it is not a whole row of results under a header of nccl-tests"
            yield described | {"source_line": line, "source_text": text, "source_problem": problem}
    if not seen:
        raise reading.refuse("it holds no run of nccl-tests; save the lines that begin with # too")


def _whole_lines(reading: Reading) -> Iterator[tuple[int, str]]:
    """A last line with no end may stop inside a number, which would read as a smaller one."""
    lines = reading.lines()
    held = next(lines, None)
    for following in lines:
        assert held is not None
        yield held
        held = following
    if held and reading.copy.ends_mid_line and held[1][-1:] in "0123456789.":
        reading.warn(f"line {held[0]} has no end, so its last number may be cut short")
        yield held[0], re.sub(r"(Avg bus bandwidth *: *)[\d.]+$", r"\1N/A", held[1])
    elif held:
        yield held


def _described(reading: Reading, run: Run) -> Record:
    test = collective_of(run, reading.head.file_name)
    if test == UNNAMED:
        reading.warn(
            "a run doesn't say which collective it is, so it is not compared with others; put "
            "the collective, such as all_gather, in the file's name"
        )
    hosts = run.hosts or sorted(set(run.failed_hosts))
    if not hosts or hosts[0].partition(".")[0] == "localhost":
        hosts = [reading.options.node] if reading.options.node and len(hosts) <= 1 else []
        if not hosts:
            reading.warn("a run names no host, so it counts for no node; add --node NAME")
    devices = sorted({rank.device for rank in run.ranks.values()})
    reading.has_local_times |= bool(run.stated_at and not re.search("[Z+-]", run.stated_at[19:]))
    return {
        "nodes": ",".join(hosts) or None,
        "test": test,
        "started_at": run.stated_at or reading.assumed_time(),
        "hosts": len(run.hosts) or None,
        "ranks": len(run.ranks) or None,
        "rank_groups": run.groups or None,
        "device": " + ".join(devices),
        "nccl_version": run.nccl_version,
        "average_busbw_gb_s": run.average,
    }


def _outcome(reading: Reading, run: Run) -> Record:
    wrong = sum(size.wrong or 0 for size in run.sizes)
    if message := run.bad_result or (wrong and f"{wrong:.0f} wrong values"):
        return {"status": "fail", "failure_kind": "hardware", "message": message}
    if run.failure and run.ranks:
        kind = "hardware" if _HARDWARE_WORDS.search(run.failure) else "unknown"
        kind = "setup" if _SETUP_WORDS.search(run.failure) else kind
        return {"status": "fail", "failure_kind": kind, "message": run.failure}
    if run.has_ended:
        return {"status": "pass"}
    reading.warn("a run stops before its summary, so it counts as neither passed nor failed")
    return {"status": "error", "message": run.failure or "the output stops before its summary"}


READER = Reader("nccl-tests", _detect, _read)
