"""What PyTorch, torchrun, Slurm and the batch script print around any framework."""

import re

from fleetgauge.ingest.readers.training.marks import (
    COUNT,
    TORCH_STAMP,
    Dialect,
    Mark,
    Phrase,
    Says,
)

# The labels of srun and torchrun, which stack.
_LABELS = r"^(?: *\d+: )?(?:\[\w+\]: ?)*"
_EXCEPTION = r"(?P<detail>(?:\w+\.)*(?:\w*(?:Error|Exception)|StopIteration)(?:: .*|$))"


def _timeout(mark: Mark, match: re.Match[str]) -> None:
    mark.seconds = int(match["ms"]) / 1000
    mark.detail = match["work"]


def _cancellation(mark: Mark, match: re.Match[str]) -> None:
    mark.detail = f"CANCELLED{match['reason'] or ''}"


DIALECT = Dialect(
    signature=(
        rf"(?m){_LABELS}(?:\[rank\d+\]:|\[[WE][\d :.]* ProcessGroupNCCL\.cpp"
        r"|slurmstepd\S*: error: \*\*\* (?:JOB|STEP) \d)"
    ),
    phrases=(
        Phrase(Says.SCRIPT_START, "^START TIME: "),
        Phrase(Says.SCRIPT_END, "^END TIME: "),
        # Each rank repeats the timeout twice as it exits, a minute later. Only the time is used.
        Phrase(Says.CLOCK, "watchdog thread terminated with exception"),
        Phrase(
            Says.WATCHDOG,
            r"\] Watchdog caught collective operation timeout: ",
            rf"WorkNCCL\((?P<work>.*?),? ?Timeout\(ms\)=(?P<ms>{COUNT})",
            _timeout,
        ),
        Phrase(
            Says.CANCEL,
            r"\*\*\* (?:JOB|STEP) ",
            r"(?P<job_id>\d+)\S* ON \S+ CANCELLED AT \S+(?P<reason> DUE TO [A-Za-z -]*[A-Za-z])?",
            _cancellation,
        ),
        Phrase(Says.PROCESS_FAILED, r"(?P<detail>failed \(exitcode: -?\d+\))"),
        Phrase(Says.PROCESS_FAILED, r"errors\.(?P<detail>ChildFailedError)"),
        Phrase(
            Says.PROCESS_FAILED,
            "^srun: error: ",
            r"\S+ tasks? \S+ (?P<detail>Exited with exit code \d+|Segmentation fault|Aborted"
            "|Bus error|Out Of Memory)",
        ),
        # Only PyTorch's hook for uncaught exceptions puts the rank before a traceback.
        Phrase(Says.FATAL_EXCEPTION, rf"\[rank\d+\]: {_EXCEPTION}"),
        Phrase(Says.EXCEPTION, _LABELS + _EXCEPTION),
        Phrase(Says.SETTING, r"(?:/slurmd/job0*|\bSLURM_JOB_?ID ?[=:] ?| StepId=)(?P<job_id>\d+)"),
        Phrase(Says.CLOCK, TORCH_STAMP),
    ),
)
