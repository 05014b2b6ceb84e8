"""Job records and training events, written with times in seconds."""

import csv
from collections import defaultdict
from datetime import datetime, timedelta

# Half an hour before midnight, so that most cases cross it.
ORIGIN = datetime(2026, 3, 1, 23, 30)


def at(seconds):
    return None if seconds is None else ORIGIN + timedelta(seconds=seconds)


class Records:
    """Each run has a cluster of its own name."""

    def __init__(self):
        self.tables = defaultdict(list)

    def job(self, run, start, end, state, *, job=1, gpus=64, submitted=None, **more):
        row = {"cluster": run, "job_id": job, "run_id": run, "state": state, "gpus": gpus}
        times = {"started_at": at(start), "ended_at": at(end), "submitted_at": at(submitted)}
        self.tables["jobs"].append(row | times | more)

    def event(self, run, event, start, end=None, step=None, *, job=1, **more):
        row = {"cluster": run, "job_id": job, "event": event, "step": step}
        self.tables["training_events"].append(
            row | {"started_at": at(start), "ended_at": at(end)} | more
        )

    def steps(self, run, start, first, last, *, step_s=10, every=1, timed=True, **more):
        for step in range(first, last + 1):
            began = start + (step - first) * step_s
            if step % every == 0:
                self.event(run, "step", began, began + step_s if timed else None, step, **more)

    def interruption(self, run, occurred, failure_class, *, recovered=None, job=1):
        row = {"cluster": run, "job_id": job, "cause": "logged", "failure_class": failure_class}
        self.tables["interruptions"].append(
            row | {"occurred_at": at(occurred), "recovered_at": at(recovered)}
        )

    def rows(self, run, start, first, count, step_s, *, tokens=None, **more):
        """Rows of 50 steps each, after step `first`. Returns when they end."""
        for row in range(count):
            began, step = start + row * 50 * step_s, first + 50 * (row + 1)
            sizes = {"steps": 50, "tokens": tokens and 50 * tokens}
            self.event(run, "step", began, began + 50 * step_s, step, **sizes, **more)
        return start + count * 50 * step_s

    def use(self, run, start, end, share, *, gpus=range(8), node="n1", every=60):
        """Readings of utilisation, both ends included."""
        row = {"cluster": run, "node": node, "metric": "gpu_utilization", "value": share}
        for time in range(start, end + 1, every):
            self.tables["telemetry"] += [row | {"ts": at(time), "gpu": gpu} for gpu in gpus]

    def write(self, folder):
        for name, rows in self.tables.items():
            with (folder / f"{name}.csv").open("w", newline="") as file:
                writer = csv.DictWriter(file, list(dict.fromkeys(k for row in rows for k in row)))
                writer.writeheader()
                writer.writerows(rows)
            yield folder / f"{name}.csv"
