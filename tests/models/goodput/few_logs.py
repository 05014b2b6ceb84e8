"""Runs whose goodput is a range, who hold idle GPUs, or who never train, worked out by hand."""

import random

SEEDS = range(20)
RANGES, IDLE = {}, {}
DAY = 86_400


def expecting(cases, expected):
    def register(function):
        cases[function.__name__] = function, expected
        return function

    return register


def ranged(low, likely, high, *, of):
    return expecting(RANGES, (low / of, likely / of, high / of))


# With no log, the worst is a start-up of 1,200 s, an exit of 120 or a hang of 1,800, an hour of
# unsaved work and an overhead of 12%. The best is a start-up of 60 s and nothing else.


@ranged((10 * DAY - 1320) * 0.88, 10 * DAY - 300, 10 * DAY - 60, of=10 * DAY)
def healthy(r, run):
    r.job(run, 0, 10 * DAY, "COMPLETED", workload="pretraining")


@ranged((3400 + 0 + 1400 + 9380) * 0.88, 23_300, 29_400 - 3 * 60 - 500, of=30_000)
def estimated(r, run):
    r.job(run, 0, 10_000, "NODE_FAIL")
    r.job(run, 10_600, 12_000, "NODE_FAIL")
    r.job(run, 12_000, 30_000, "COMPLETED")
    r.interruption(run, 20_000, "power", recovered=20_500)


@ranged(0, 72_000 - 2100, 72_000 - 60, of=72_000)
def never_resumed(r, run):
    r.job(run, 0, 72_000, "FAILED", workload="pretraining")


@ranged(0, 2 * (36_000 - 2100), 2 * (36_000 - 60), of=72_000)
def failed_again(r, run):
    r.job(run, 0, 36_000, "FAILED")
    r.job(run, 36_000, 72_000, "FAILED", job=2)


@ranged((72_000 - 2 * 1320 - 3600) * 0.88, 72_000 - 2400, 72_000 - 120, of=72_000)
def failed_and_resumed(r, run):
    r.job(run, 0, 36_000, "FAILED")
    r.job(run, 36_000, 72_000, "COMPLETED", job=2)


@ranged(0, 1000, 1000, of=1000)
def failed_with_no_save_logged(r, run):
    r.job(run, 0, 1000, "FAILED")
    r.steps(run, 0, 1, 100)


def _saves_in_the_background(r, run, end, save_end):
    r.job(run, 0, end, "NODE_FAIL")
    r.steps(run, 0, 1, end // 10)
    r.event(run, "checkpoint", 400, 600, 40, is_blocking=False)
    r.event(run, "checkpoint", 800, save_end, 80, is_blocking=False)


@ranged(400, 800, 800, of=1000)
def crashed_soon_after_a_save_with_no_end(r, run):
    _saves_in_the_background(r, run, 1000, None)


@ranged(800, 800, 800, of=1750)
def crashed_long_after_a_save_with_no_end(r, run):
    _saves_in_the_background(r, run, 1750, None)


@ranged(800, 800, 800, of=1000)
def crashed_after_a_finished_save(r, run):
    _saves_in_the_background(r, run, 1000, 900)


@ranged(1300, 1300, 1300, of=1500)
def resumed_from_a_save_with_no_end(r, run):
    _saves_in_the_background(r, run, 1000, None)
    r.job(run, 1000, 1500, "COMPLETED")
    r.steps(run, 1000, 81, 130)


@ranged(1000, 1000, 10_000, of=10_000)
def log_cut_short(r, run):
    r.job(run, 0, 10_000, "COMPLETED")
    r.steps(run, 0, 1, 100)


def _hold(r, run, *, gpus=8, **more):
    r.job(run, 0, 7200, "COMPLETED", gpus=gpus, nodes="n1", **more)


# Each expects so many idle GPU-seconds.


@expecting(IDLE, 8 * 7200)
def shell(r, run):
    _hold(r, run, name="bash", user="ann", account="vision")
    r.use(run, -600, 7800, 0)


@expecting(IDLE, 8 * 3600)
def idle_once_done(r, run):
    _hold(r, run, user="bob", account="vision")
    r.use(run, 0, 3540, 0.9)
    r.use(run, 3600, 7200, 0.01)


@expecting(IDLE, 6 * 7200)
def uses_two_of_eight(r, run):
    _hold(r, run, user="bob", account="speech")
    r.use(run, 0, 7200, 0.9, gpus=range(2))
    r.use(run, 0, 7200, 0, gpus=range(2, 8))


@expecting(IDLE, 0)
def leaves_free_gpus_of_its_node_idle(r, run):
    _hold(r, run, gpus=2)
    r.use(run, 0, 7200, 0.9, gpus=range(2))
    r.use(run, 0, 7200, 0, gpus=range(2, 8))


@expecting(IDLE, 0)
def holds_spares(r, run):
    _hold(r, run, standby_gpus=2)
    r.use(run, 0, 7200, 0.9, gpus=range(6))
    r.use(run, 0, 7200, 0, gpus=range(6, 8))


@expecting(IDLE, 0)
def dips_while_it_saves(r, run):
    _hold(r, run)
    for start in range(0, 7200, 1200):
        r.use(run, start, start + 840, 0.9)
        r.use(run, start + 900, start + 1140, 0)


@expecting(IDLE, 0)
def starts_on_a_node_that_was_free(r, run):
    _hold(r, run)
    r.use(run, -3600, 240, 0)
    r.use(run, 300, 7200, 0.9)


@expecting(IDLE, 0)
def falls_between_hourly_readings(r, run):
    r.job(run, 3700, 7100, "COMPLETED", gpus=8, nodes="n1")
    r.job(run, 7100, 10_900, "COMPLETED", gpus=8, nodes="n2")
    r.use(run, 3600, 36_000, 0, every=3600)


@expecting(IDLE, 8 * (1260 + 1200))
def unwatched_in_the_middle(r, run):
    _hold(r, run)
    r.use(run, 1800, 3000, 0)
    r.use(run, 6000, 7200, 0)


@expecting(IDLE, 8 * 4200)
def idle_in_start_up_and_after_its_last_step(r, run):
    _hold(r, run)
    r.steps(run, 1800, 1, 120)
    r.use(run, 0, 1740, 0)
    r.use(run, 1800, 2940, 0.9)
    r.use(run, 3000, 7200, 0)


@expecting(IDLE, 4 * 7200)
def trains_on_half(r, run):
    _hold(r, run)
    r.steps(run, 0, 1, 720)
    r.use(run, 0, 7200, 0.9, gpus=range(4))
    r.use(run, 0, 7200, 0, gpus=range(4, 8))


def others(r):
    _hold(r, "evaluation", workload="Evaluation", user="cy")
    r.use("evaluation", 0, 7200, 0, gpus=range(1))
    r.use("evaluation", 0, 7200, 0.9, gpus=range(1, 8))
    r.job("stuck", 0, 3600, "FAILED", workload="pretraining")
    r.event("stuck", "restore", 100, 200, 500)
    rng, now = random.Random(1), 0
    for step in range(1, 3001):
        took = round(10 * rng.lognormvariate(0, 0.08), 3)
        r.event("jittery", "step", now, now := round(now + took, 3), step)
    r.job("jittery", 0, now, "COMPLETED", workload="pretraining")


def unlogged_run(r, run, seed):
    """Job records alone, of a run with ordinary habits. Returns its true goodput."""
    rng = random.Random(seed)
    limit, startup = rng.choice((4, 12, 48)) * 3600, rng.uniform(120, 900)
    interval, save = rng.choice((900, 1800, 3600)), rng.uniform(5, 90)
    now = kept = 0
    for job in range(30):
        fault = rng.expovariate(1 / (12 * 3600))
        kept += max(min(fault, limit) - startup, 0) // (interval + save) * interval
        length = round(min(fault + rng.choice((60, 1800)), limit))
        r.job(
            run,
            now,
            now + length,
            "NODE_FAIL" if fault < limit else "TIMEOUT",
            job=job,
            submitted=0,
        )
        now += length + 180
    return kept / (now - 180)


def _megatron(job, start, end, body, save="/ckpt/a"):
    return f"""START TIME: Mon Mar  2 {start}:00 UTC 2026
SLURM_JOB_ID={job}
using world size: 8, data-parallel size: 8
  log_interval .................................... 1
  save ............................................ {save}
{body}
END TIME: Mon Mar  2 {end}:00 UTC 2026
"""


_STEPS = "[before the start of training step] datetime: 2026-03-02 08:00:00\n" + "\n".join(
    f" [2026-03-02 08:{step}0:00] iteration {step}/ 2 | consumed samples: 8 | "
    "elapsed time per iteration (ms): 600000.0 | global batch size: 8 |"
    for step in (1, 2)
)
_LOAD = "  successfully loaded checkpoint from /ckpt/a [ t 1/1, p 1/1 ] at iteration 1"
_TITAN = "[rank0]:[titan] 2026-03-01 02:{},000 - root - INFO - {}"
LOGS = {
    "folder-201.out": _megatron(201, "08:00", "08:20", _STEPS),
    "folder-202.out": _megatron(202, "10:00", "11:00", _LOAD, save="None"),
    "titan-301.out": "\n".join(
        [
            "SLURM_JOB_ID=301",
            _TITAN.format("00:00", "Starting job: a"),
            _TITAN.format("00:00", "Training starts at step 1"),
            _TITAN.format("01:00", "step: 1  loss: 3.1  tps: 683"),
            _TITAN.format("02:00", "step: 2  loss: 3.1  tps: 683"),
            _TITAN.format("02:00", "Saving the checkpoint (or staging if async is enabled)."),
            _TITAN.format("02:30", "Finished saving the checkpoint in 30.00 seconds."),
            "[rank0]: RuntimeError: CUDA error: unspecified launch failure\n",
        ]
    ),
}
