"""Which collective a run was. Old versions don't print it."""

import re
from math import isclose

from fleetgauge.ingest.readers.nccl_tests.runs import Run

UNNAMED = "unnamed collective"
_SPELLINGS = re.compile(
    r"(?<![a-z])(?:(?P<all_reduce>all[-_]?reduce)|(?P<all_gather>all[-_]?gather)"
    r"|(?P<reduce_scatter>reduce[-_]?scatter)|(?P<alltoall>all[-_]?(?:to|2)[-_]?all)"
    r"|(?P<sendrecv>send[-_]?recv)|(?P<broadcast>broadcast))(?![a-z])"
)


def collective_of(run: Run, file_name: str) -> str:
    """As printed; else as the script or the file names it, if its bandwidths agree."""
    if run.name:
        return re.sub(r"^.*/|_perf(_mpi)?$", "", run.name)
    in_name = {found.lastgroup for found in _SPELLINGS.finditer(file_name.lower())}
    for hint in (run.program, in_name.pop() if len(in_name) == 1 else None):
        if hint and _fits(run, hint) is not False:
            return hint
    # Past two ranks, no other collective has a bus bandwidth above its algorithm's.
    return "all_reduce" if _group_size(run) > 2 and _fits(run, "all_reduce") else UNNAMED


def _group_size(run: Run) -> int:
    return len(run.ranks) // max(run.groups, 1)


def _fits(run: Run, collective: str) -> bool | None:
    """Whether busbw ÷ algbw is this collective's. None where that can't be told."""
    ranks = _group_size(run)
    fastest = max(run.sizes, key=lambda size: size.algbw_gb_s or 0, default=None)
    if not (ranks and fastest and fastest.busbw_gb_s and (fastest.algbw_gb_s or 0) >= 1):
        return None
    others = (ranks - 1) / ranks
    factors = {"all_reduce": 2 * others, "sendrecv": 1, "broadcast": 1, "reduce": 1}
    expected = (fastest.algbw_gb_s or 0) * factors.get(collective, others)
    return isclose(fastest.busbw_gb_s, expected, rel_tol=0.02)
