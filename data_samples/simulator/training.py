"""What the logged runs did, step by step: start-ups, steps, saves, rollbacks and lost replicas."""

from dataclasses import dataclass
from math import ceil
from random import Random

from fleetgauge.data_samples.simulator.casualties import WATCHDOG_S
from fleetgauge.data_samples.simulator.clock import MINUTE
from fleetgauge.data_samples.simulator.history import Attempt, History, Interruption
from fleetgauge.data_samples.simulator.pace import Pace
from fleetgauge.data_samples.simulator.workload import CHECKPOINT_INTERVAL_S, Run

REPLICAS = 8
# A Megatron log shows every tenth step, and saves fall on those.
LOG_INTERVAL = 10
STEP_S = (4, 20)
SAVE_S = (10, 60)
RESTORE_S = (30, 2 * MINUTE)
STARTUP_S = (MINUTE, 4 * MINUTE)
# Users' bugs that show as a hang, and so look like a fault.
USER_HANG_SHARE = 0.2


@dataclass(frozen=True, slots=True)
class TrainingEvent:
    attempt: Attempt
    event: str
    started_at: int
    ended_at: int | None = None
    step: int | None = None  # the last one that it covers
    steps: int | None = None
    replicas: int | None = None

    @property
    def step_s(self) -> float:
        return ((self.ended_at or self.started_at) - self.started_at) / (self.steps or 1)


class Training:
    """One run. Give `add` its attempts in order."""

    def __init__(self, rng: Random, run: Run, pace: Pace | None = None) -> None:
        self.run = run
        self.events: list[TrainingEvent] = []
        self.step_s = rng.randint(*STEP_S)  # with nothing to slow it
        self.step = 0
        self.lost_steps = 0
        self._rng = rng
        self._pace = pace or Pace()
        self._save_s = rng.randint(*SAVE_S)
        self._steps_per_save = CHECKPOINT_INTERVAL_S // self.step_s // LOG_INTERVAL * LOG_INTERVAL
        self._saved_step = 0
        self._now = 0

    def add(self, attempt: Attempt, ends_at: int) -> None:
        stops_at = self._last_moment_of_work(attempt, ends_at)
        self._now = attempt.started_at + self._rng.randint(*STARTUP_S)
        if self._saved_step:
            self._restore(attempt, self._now + self._rng.randint(*RESTORE_S), stops_at)
        else:
            self._forget_unsaved_steps(self._now + self.step_s <= stops_at)
        for pause in attempt.pauses:
            self._work(attempt, min(pause.began_at, stops_at), REPLICAS)
            self._ride_out(pause, stops_at)
        self._work(attempt, stops_at, REPLICAS)
        fires_at = stops_at + WATCHDOG_S
        is_watched = attempt.state in ("FAILED", "REQUEUED") and self._now <= stops_at
        if is_watched and (attempt.ended_at or 0) >= fires_at:
            self.events.append(TrainingEvent(attempt, "watchdog_timeout", stops_at, fires_at))

    def _last_moment_of_work(self, attempt: Attempt, ends_at: int) -> int:
        if attempt.stop:
            return attempt.stop.began_at
        if attempt.ended_at is None:
            return ends_at - 1
        hangs = attempt.state == "FAILED" and self._rng.random() < USER_HANG_SHARE
        return attempt.ended_at - self._rng.randint(2, 20) - WATCHDOG_S * hangs

    def _ride_out(self, pause: Interruption, stops_at: int) -> None:
        attempt, back_at = pause.attempt, pause.recovered_at or stops_at + 1
        if pause.recovery == "rollback":
            self._now = back_at - self._rng.randint(*RESTORE_S)
            self._restore(attempt, back_at, stops_at)
            return
        fewer = REPLICAS - 1
        self.events.append(TrainingEvent(attempt, "replica_lost", pause.began_at, replicas=fewer))
        self._work(attempt, min(back_at, stops_at), fewer)
        if back_at <= stops_at:
            self.events.append(TrainingEvent(attempt, "replica_joined", back_at, replicas=REPLICAS))

    def _restore(self, attempt: Attempt, done_at: int, stops_at: int) -> None:
        if done_at <= stops_at:
            restore = TrainingEvent(attempt, "restore", self._now, done_at, self._saved_step)
            self.events.append(restore)
        self._forget_unsaved_steps(done_at <= stops_at)
        self._now = done_at

    def _forget_unsaved_steps(self, has_resumed: bool) -> None:
        if has_resumed:
            self.lost_steps += self.step - self._saved_step
            self.step = self._saved_step

    def _work(self, attempt: Attempt, until: int, replicas: int) -> None:
        """One event for each stretch of steps at one pace between saves."""
        while True:
            to_next_save = self._steps_per_save - self.step % self._steps_per_save
            factor, changes_at = self._pace.at(attempt, self._now)
            step_s = self.step_s * factor
            to_next_pace = ceil((changes_at - self._now) / step_s)
            steps = min(to_next_save, to_next_pace, int((until - self._now) / step_s))
            if steps <= 0:
                return
            began_at, self._now = self._now, self._now + round(steps * step_s)
            self.step += steps
            self.events.append(
                TrainingEvent(attempt, "step", began_at, self._now, self.step, steps, replicas)
            )
            if steps < to_next_save:
                continue
            saved_at = self._now + self._save_s
            if saved_at > until:
                return
            self.events.append(TrainingEvent(attempt, "checkpoint", self._now, saved_at, self.step))
            self._now, self._saved_step = saved_at, self.step


def draw_training(rng: Random, history: History, pace: Pace | None = None) -> list[Training]:
    trainings: dict[Run, Training] = {}
    for attempt in history.attempts:
        run = attempt.submission.run
        if run.is_logged:
            if run not in trainings:
                trainings[run] = Training(rng, run, pace)
            trainings[run].add(attempt, history.ends_at)
    return list(trainings.values())
