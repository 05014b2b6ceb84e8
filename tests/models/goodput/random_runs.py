"""Seeded runs: sound ones, which keep their own books as they go, and nonsensical ones."""

import random
from collections import Counter
from functools import partial

STEP_S = 10


class Trainer:
    """Writes its events as it trains, and books each second when its fate is known."""

    def __init__(self, records, run, rng):
        self.event, self.rng = partial(records.event, run), rng
        self.save_every = rng.choice((7, 20))
        self.logs_restores, self.is_async = rng.random() < 0.7, rng.random() < 0.5
        self.truth, self.unsaved = Counter(), Counter()
        self.now, self.step, self.saved = rng.randrange(2000), 0, 0

    def spend(self, bucket, seconds):
        self.truth[bucket] += seconds
        self.now += seconds

    def restore(self):
        if self.logs_restores and self.saved:
            self.event("restore", self.now, self.now + 20, self.saved)
            self.spend("restore", 20)
            self.spend("startup", self.rng.randrange(5))

    def train(self, count):
        absent = 0
        for left in range(count, 0, -1):
            if absent and (left == 1 or self.rng.random() < 0.2):
                absent = 0
                self.event("replica_joined", self.now, replicas=4)
            elif not absent and left > 1 and self.rng.random() < 0.03:
                absent = 1 / 4
                self.event("replica_lost", self.now, replicas=3)
            took = 30 if self.rng.random() < 0.05 else STEP_S
            self.step += 1
            self.event("step", self.now, self.now + took, self.step)
            self.now += took
            self.truth["degraded"] += took * absent
            self.unsaved["productive"] += STEP_S * (1 - absent)
            self.unsaved["slowdown"] += (took - STEP_S) * (1 - absent)
            if self.step % self.save_every == 0:
                self.event(
                    "checkpoint", self.now, self.now + 6, self.step, is_blocking=not self.is_async
                )
                self.spend("checkpoint", 0 if self.is_async else 6)
                self.keep()

    def keep(self):
        self.saved = self.step
        self.truth.update(self.unsaved)
        self.unsaved.clear()

    def fail(self):
        self.spend("hang", self.rng.randrange(10, 400))
        self.truth["lost_work"] += self.unsaved.total()
        self.unsaved.clear()
        self.step = self.saved


def sound_run(records, run, seed):
    """Writes a run with every kind of recovery, and returns its true GPU-seconds by bucket."""
    rng = random.Random(seed)
    gpus, trainer = rng.choice((8, 64)), Trainer(records, run, rng)
    for attempts_left in range(rng.randrange(5), -1, -1):
        started = trainer.now
        trainer.spend("startup", rng.randrange(30, 200))
        trainer.restore()
        trainer.train(rng.randrange(21, 60))
        # With no restore on record, only a step that comes again shows a rollback.
        if rng.random() < 0.4 and (trainer.logs_restores or trainer.step > trainer.saved):
            trainer.fail()
            trainer.restore()
            trainer.train(rng.randrange(5, 40))
        if attempts_left:
            trainer.fail()
        state = "NODE_FAIL" if attempts_left else "COMPLETED"
        records.job(run, started, trainer.now, state, gpus=gpus)
        trainer.spend("restart_wait", rng.randrange(3000) if attempts_left else 0)
    trainer.keep()
    return {bucket: seconds * gpus for bucket, seconds in trainer.truth.items() if seconds}


def nonsensical_run(records, run, seed):
    """Writes overlaps, copies and strays, and returns the GPU-seconds of the wall clock."""
    rng = random.Random(seed)
    span = rng.choice((300, 5000, 200_000))
    wall, busy_until = 0, None
    for job, start in enumerate(sorted(rng.sample(range(span), rng.randrange(1, 6)))):
        end, gpus = start + rng.choice((0, 1, rng.randrange(span))), rng.choice((1, 8, 72))
        state = rng.choice(("NODE_FAIL", "COMPLETED", "FAILED", "PREEMPTED", "TIMEOUT"))
        submitted = rng.choice((None, start - rng.randrange(span)))
        records.job(run, start, end, state, job=job, gpus=gpus, submitted=submitted)
        wall += gpus * (end - (start if busy_until is None else min(start, busy_until)))
        busy_until = max(end, busy_until or 0)
        for _ in range(rng.choice((0, 0, 2))):
            occurred = rng.randint(start, end)
            recovered = rng.choice((None, occurred + rng.randrange(span)))
            records.interruption(run, occurred, "gpu", recovered=recovered, job=job)
        for _ in range(rng.choice((0, 1, 5, 60))):
            kinds = ("checkpoint", "restore", "replica_lost", "replica_joined", "watchdog_timeout")
            began = rng.choice((start, end, round(rng.uniform(start - 200, end + 200), 3)))
            event = (
                rng.choice(("step", rng.choice(kinds))),
                began,
                rng.choice((None, began, began + 10, began + rng.randrange(span))),
                rng.choice((None, 0, rng.randrange(20), rng.randrange(20), 10**12)),
            )
            more = {
                "steps": rng.choice((None, None, 10)),
                "replicas": rng.choice((None, 0, 1, 4)),
                "is_blocking": rng.choice((None, False)),
                "succeeded": rng.choice((None, None, False)),
            }
            for _ in range(rng.choice((1, 1, 2))):
                records.event(run, *event, job=job, **more)
    return wall
