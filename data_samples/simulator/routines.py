"""Recurring jobs: short step logs of runs that share a name, and so show each other's usual pace.

They are slowed by their nodes, and also by what a search for stragglers must see through.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil
from random import Random

from fleetgauge.data_samples.simulator.clock import DAY, HOUR, MINUTE
from fleetgauge.data_samples.simulator.history import Attempt, History
from fleetgauge.data_samples.simulator.pace import Pace
from fleetgauge.data_samples.simulator.training import STEP_S, TrainingEvent

# Of the other runs that ended well in one attempt.
ROUTINE_SHARE = 0.4
SHORTEST_S = 15 * MINUTE
JOB_SIGMA = 0.025
# Jobs that are slow for reasons of their own.
ODD_SHARE = 0.04
ODD_FACTOR = (1.2, 1.8)
# A change of code slows every job of one name for a while, and the storage slows all for a day.
BAD_CODE_FACTOR, BAD_CODE_DAYS = 1.35, 10
BAD_STORAGE_FACTOR = 1.4
# The first jobs of this size log enough rows to show a tail, and every tenth of those stutters.
CLOSELY_LOGGED_NODES, CLOSELY_LOGGED_JOBS, CLOSE_ROWS = 4, 20, 60
STUTTER_FACTOR, STUTTER_EVERY = 2.5, 10


@dataclass(frozen=True)
class Routine:
    attempt: Attempt
    name: str
    events: list[TrainingEvent]
    stutters: bool
    step_s: int  # with nothing to slow it


def draw_routines(rng: Random, history: History, pace: Pace, share: float) -> Iterator[Routine]:
    bad_code_at, bad_storage_at = rng.randrange(history.ends_at), rng.randrange(history.ends_at)
    usual_s: dict[tuple[str, int], int] = {}
    closely_logged = 0
    for attempt in _uneventful(history):
        if rng.random() >= share:
            continue
        run = attempt.submission.run
        step_s = usual_s.setdefault((run.workload, run.node_count), rng.randint(*STEP_S))
        factor = rng.lognormvariate(0, JOB_SIGMA)
        if rng.random() < ODD_SHARE:
            factor *= rng.uniform(*ODD_FACTOR)
        if run.workload == "rl" and 0 <= attempt.started_at - bad_code_at < BAD_CODE_DAYS * DAY:
            factor *= BAD_CODE_FACTOR
        if 0 <= attempt.started_at - bad_storage_at < DAY:
            factor *= BAD_STORAGE_FACTOR
        is_close = run.node_count == CLOSELY_LOGGED_NODES and run.workload == "finetuning"
        is_close &= (attempt.ended_at or 0) - attempt.started_at >= 2 * HOUR
        closely_logged += is_close
        is_close &= closely_logged <= CLOSELY_LOGGED_JOBS
        stutters = is_close and closely_logged % STUTTER_EVERY == 0
        row_factors = [factor] * (CLOSE_ROWS if is_close else 1)
        if stutters:
            row_factors[10::20] = [factor * STUTTER_FACTOR] * len(row_factors[10::20])
        events = list(_steps(attempt, [step_s * each for each in row_factors], pace))
        yield Routine(attempt, f"nightly-{run.workload}", events, stutters, step_s)


def _uneventful(history: History) -> Iterator[Attempt]:
    attempts = Counter(attempt.submission.run for attempt in history.attempts)
    for attempt in history.attempts:
        run = attempt.submission.run
        is_alone = attempts[run] == 1 and not (run.is_logged or attempt.stop or attempt.pauses)
        is_long = (attempt.ended_at or 0) - attempt.started_at >= SHORTEST_S
        if is_alone and is_long and attempt.state in ("COMPLETED", "CANCELLED", "TIMEOUT"):
            yield attempt


def _steps(attempt: Attempt, rows_s: list[float], pace: Pace) -> Iterator[TrainingEvent]:
    """A row for each of `rows_s`, a step time, and another wherever the pace changes."""
    began_at = now = attempt.started_at + 4 * MINUTE
    length_s, step = (attempt.ended_at or 0) - 10 - began_at, 0
    for row, row_s in enumerate(rows_s, start=1):
        until = began_at + length_s * row // len(rows_s)
        while True:
            factor, changes_at = pace.at(attempt, now)
            step_s = row_s * factor
            steps = min(int((until - now) / step_s), ceil((changes_at - now) / step_s))
            if steps <= 0:
                break
            step, ended_at = step + steps, now + round(steps * step_s)
            yield TrainingEvent(attempt, "step", now, ended_at, step, steps)
            now = ended_at
