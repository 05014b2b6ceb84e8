"""A few runs' output as Megatron-LM prints it, with stdout and stderr in one file per job."""

from collections.abc import Iterator
from itertools import groupby

from fleetgauge.data_samples.simulator.casualties import WATCHDOG_S
from fleetgauge.data_samples.simulator.clock import moment
from fleetgauge.data_samples.simulator.fleet import GB300
from fleetgauge.data_samples.simulator.history import Attempt
from fleetgauge.data_samples.simulator.records import Records
from fleetgauge.data_samples.simulator.training import LOG_INTERVAL, Training, TrainingEvent

# Few, as every file costs an ingest a fixed time.
RUN_COUNT = 3
_BATCH = 2048
_LAST_STEP = 500_000


def megatron_runs(records: Records) -> list[Training]:
    """The newest cluster's first runs that took a restart. The rest go in the plain table."""
    if records.history.cluster.platform is not GB300:
        return []
    return [
        training
        for training in records.trainings
        if training.run.recovery == "restart"
        and len({event.attempt for event in training.events}) > 1
    ][:RUN_COUNT]


def logs(records: Records) -> dict[int, list[str]]:
    """By job id. A requeued job appends to its file."""
    by_job: dict[int, list[str]] = {}
    for training in megatron_runs(records):
        for attempt, events in groupby(training.events, lambda event: event.attempt):
            lines = by_job.setdefault(attempt.submission.job_id, [])
            lines += _launch(records, training, attempt, list(events))
    return by_job


def _launch(
    records: Records, training: Training, attempt: Attempt, events: list[TrainingEvent]
) -> Iterator[str]:
    error_s = records.clock_errors_s[attempt.node_ids[-1]]
    folder = f"/checkpoints/{training.run.name}"
    rank = attempt.gpus - 1

    def stamp(at: int) -> str:
        return f"{moment(at + error_s):%Y-%m-%d %H:%M:%S.%f}"

    yield f"START TIME: {moment(attempt.started_at + error_s):%a %b %d %H:%M:%S UTC %Y}"
    yield f"0: using world size: {attempt.gpus}, data-parallel size: {attempt.gpus // 4}"
    yield f"0:   log_interval .................................... {LOG_INTERVAL}"
    yield f"0:   save ............................................ {folder}"
    yield f"0: [after megatron is initialized] datetime: {stamp(events[0].started_at)}"
    first_steps = next((event for event in events if event.event == "step"), None)
    for event in events:
        step, ended_at = event.step or 0, event.ended_at or event.started_at
        took_ms = (ended_at - event.started_at) * 1000
        timer = f"{'.' * 32}: ({took_ms:.2f}, {took_ms:.2f})"
        if event is first_steps:
            yield f"0: [before the start of training step] datetime: {stamp(event.started_at)}"
        if event.event == "restore":
            yield f"0:  loading distributed checkpoint from {folder} at iteration {step}"
            yield f"0:   successfully loaded checkpoint from {folder} at iteration {step}"
            yield f"{rank}:     load-checkpoint {timer}"
            built = "after model, optimizer, and learning rate scheduler are built"
            yield f"0: [{built}] datetime: {stamp(ended_at)}"
        elif event.event == "step":
            for each in range(step - (event.steps or 0) + LOG_INTERVAL, step + 1, LOG_INTERVAL):
                yield (
                    f"{rank}:  [{stamp(ended_at - round((step - each) * event.step_s))}] iteration "
                    f"{each:8}/{_LAST_STEP:8} | consumed samples: {each * _BATCH:12} | elapsed "
                    f"time per iteration (ms): {event.step_s * 1000:.1f} | global batch size: "
                    f"{_BATCH:5} | lm loss: {2 + 9 / (1 + each) ** 0.3:.6E} |"
                )
        elif event.event == "checkpoint":
            saved = f"iteration {step:7} to {folder}"
            began = stamp(event.started_at)
            yield f"0: [{began}] saving checkpoint at {saved} in torch_dist format"
            yield f"0:   [{stamp(ended_at)}] successfully saved checkpoint from {saved}"
            yield f"{rank}:     save-checkpoint {timer}"
        elif event.event == "watchdog_timeout":
            fired = moment(ended_at + error_s)
            yield (
                f"{rank}: [rank{rank}]:[E{fired.month}{fired:%d %H:%M:%S}.000000000 "
                f"ProcessGroupNCCL.cpp:694] [Rank {rank}] Watchdog caught collective operation "
                f"timeout: WorkNCCL(SeqNum=77, OpType=ALLREDUCE, Timeout(ms)={WATCHDOG_S}000) "
                f"ran for {WATCHDOG_S}020 milliseconds before timing out."
            )
