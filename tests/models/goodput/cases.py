"""Runs whose ledgers were worked out by hand. Each writes its records, and returns its seconds."""

WORKED = {
    "productive": 2000,
    "lost_work": 500,
    "hang": 300,
    "restart_wait": 300,
    "startup": 150,
    "restore": 50,
    "checkpoint": 30,
}
CASES = {}


def case(function):
    CASES[function.__name__] = function
    return function


def _worked_events(r, run, *, restore=True, **logging):
    r.steps(run, 100, 1, 100, **logging)
    r.event(run, "checkpoint", 1100, 1130, 100)
    r.steps(run, 1130, 101, 150, **logging)
    if restore:
        r.event(run, "restore", 2280, 2330, 100)
    r.steps(run, 2330, 101, 200, **logging)


def _worked_jobs(r, run, **more):
    r.job(run, 0, 1930, "NODE_FAIL", **more)
    r.job(run, 2230, 3330, "COMPLETED", **more)


@case
def worked(r, run):
    _worked_jobs(r, run, workload="Pre-training", account="<b>*llm*</b>")
    _worked_events(r, run)
    r.interruption(run, 1930, "hbm")
    return WORKED


@case
def every_tenth_step(r, run):
    _worked_jobs(r, run)
    _worked_events(r, run, every=10)
    return WORKED


@case
def every_tenth_step_and_no_restore(r, run):
    _worked_jobs(r, run)
    _worked_events(r, run, every=10, restore=False)
    return WORKED | {"startup": 200, "restore": 0}


@case
def starts_of_steps_only(r, run):
    _worked_jobs(r, run)
    _worked_events(r, run, timed=False)
    # Nothing shows that step 150 ended.
    return WORKED | {"lost_work": 490, "hang": 310}


@case
def rows_of_ten_steps_around_a_save(r, run):
    r.job(run, 0, 330, "COMPLETED", workload="rl")
    r.event(run, "step", 0, 100, 10, steps=10)
    r.event(run, "checkpoint", 150, 180, 15)
    r.event(run, "step", 100, 230, 20, steps=10)
    r.event(run, "step", 230, 330, 30, steps=10)
    return {"productive": 300, "checkpoint": 30}


@case
def saves_only(r, run):
    _worked_jobs(r, run)
    for time, step in ((600, 50), (1100, 100), (2830, 150), (3330, 200)):
        r.event(run, "checkpoint", time, time, step)
    r.event(run, "restore", 2280, 2330, 100)
    return {"productive": 2000, "hang": 830, "restart_wait": 300, "startup": 150, "restore": 50}


@case
def standby(r, run):
    _worked_jobs(r, run, gpus=72, standby_gpus=8)
    _worked_events(r, run)
    return WORKED


@case
def excluded(r, run):
    _worked_jobs(r, run)
    _worked_events(r, run)
    return WORKED


@case
def no_job_record(r, run):
    r.event(run, "job_start", 0)
    r.event(run, "crash", 1930)
    r.event(run, "job_start", 2230)
    _worked_events(r, run)
    return WORKED


@case
def unfinished_asynchronous_save(r, run):
    r.job(run, 0, 1000, "NODE_FAIL")
    r.steps(run, 0, 1, 90)
    r.event(run, "checkpoint", 400, 600, 40, is_blocking=False)
    r.event(run, "checkpoint", 800, None, 80, is_blocking=False, succeeded=False)
    return {"productive": 400, "lost_work": 500, "hang": 100}


@case
def rollback(r, run):
    r.job(run, 0, 3330, "COMPLETED")
    _worked_events(r, run)
    r.interruption(run, 1640, "nvlink")
    return WORKED | {"hang": 650, "restart_wait": 0, "startup": 100}


@case
def pause(r, run):
    r.job(run, 0, 2500, "COMPLETED")
    r.steps(run, 0, 1, 100)
    r.interruption(run, 1010, "storage")
    r.steps(run, 1400, 101, 150)
    r.steps(run, 2000, 151, 200)
    return {"productive": 2000, "hang": 400, "other": 100}


@case
def replicas(r, run):
    r.job(run, 0, 5000, "COMPLETED")
    r.steps(run, 0, 1, 500, replicas=4)
    for event, time in (("lost", 1000), ("lost", 2000), ("joined", 2400), ("joined", 3000)):
        r.event(run, f"replica_{event}", time)
    r.event(run, "restore", 2900, 3000, 250)
    return {"productive": 4400, "degraded": 2000 / 4 + 400 / 4}


@case
def older_save_then_newer(r, run):
    """It tries the save of step 50, and then goes on from that of step 100 after all."""
    r.job(run, 0, 1000, "NODE_FAIL")
    r.steps(run, 0, 1, 100)
    r.job(run, 1100, 1300, "NODE_FAIL")
    r.event(run, "restore", 1100, 1200, 50)
    r.steps(run, 1200, 51, 60)
    r.job(run, 1400, 2000, "COMPLETED")
    r.event(run, "restore", 1400, 1500, 100)
    r.steps(run, 1500, 101, 150)
    return {"productive": 1500, "lost_work": 100, "restore": 200, "restart_wait": 200}


@case
def failed_restart(r, run):
    r.job(run, 0, 1000, "NODE_FAIL")
    r.steps(run, 0, 1, 100)
    r.job(run, 1100, 1300, "FAILED")
    r.event(run, "restore", 1150, 1250, 80, succeeded=False)
    r.job(run, 1400, 2000, "COMPLETED")
    r.event(run, "restore", 1400, 1500, 50)
    r.steps(run, 1500, 51, 100)
    waits = {"restart_wait": 100, "queue_wait": 100}
    return {"productive": 1000, "lost_work": 500, "restore": 200, "startup": 100} | waits


@case
def started_afresh(r, run):
    r.job(run, 0, 1000, "COMPLETED")
    r.steps(run, 0, 1, 100)
    r.job(run, 1500, 2500, "COMPLETED", job=2, submitted=1300)
    r.steps(run, 1500, 1, 100, job=2)
    return {"productive": 2000, "other": 300, "queue_wait": 200}


@case
def slower_than_its_like(r, run):
    r.job(run, 0, 1000, "COMPLETED", job=2, name="llm", run_id="its like")
    r.steps(run, 0, 1, 100, job=2)
    r.job(run, 0, 1500, "COMPLETED", name="llm", nodes="hot1")
    r.steps(run, 0, 1, 100, step_s=15)
    return {"productive": 1000, "slowdown": 500}


@case
def slow_and_lost_within_a_streak(r, run):
    """No event parts the steps, and no save is logged."""
    r.job(run, 0, 3600, "NODE_FAIL")
    r.steps(run, 0, 1, 50)
    r.steps(run, 500, 51, 60, step_s=30)
    r.steps(run, 800, 61, 100)
    r.steps(run, 1200, 101, 110, step_s=40)
    r.steps(run, 1600, 111, 300)
    r.job(run, 3600, 4000, "COMPLETED")
    r.steps(run, 3600, 106, 145)
    return {"productive": 1450, "slowdown": 200 + 150, "lost_work": 200 + 1900, "hang": 100}


@case
def stated_baseline(r, run):
    r.job(run, 0, 1096, "COMPLETED", nodes="slow1")
    r.steps(run, 0, 1, 100)
    r.steps(run, 1000, 101, 110, step_s=9.6)
    return {"productive": 896, "slowdown": 200}


@case
def slow_for_most_of_its_time(r, run):
    end = r.rows(run, r.rows(run, 0, 0, 30, 10), 1500, 70, 13)
    r.job(run, 0, end, "COMPLETED")
    return {"productive": 50_000, "slowdown": 3500 * 3}


@case
def sped_up_at_last(r, run):
    end = r.rows(run, r.rows(run, 0, 0, 70, 13), 3500, 30, 10)
    r.job(run, 0, end, "COMPLETED")
    return {"productive": 50_000, "slowdown": 3500 * 3}


@case
def a_little_slower_since_its_restart(r, run):
    r.job(run, 0, r.rows(run, 0, 0, 30, 10), "TIMEOUT")
    r.job(run, 15_000, r.rows(run, 15_000, 1500, 70, 11), "COMPLETED")
    return {"productive": 50_000, "slowdown": 3500}


@case
def a_short_burst_sets_no_pace(r, run):
    """As when it skips through a bad stretch of its data."""
    end = r.rows(run, r.rows(run, r.rows(run, 0, 0, 50, 10), 2500, 20, 1), 3500, 50, 10)
    r.job(run, 0, end, "COMPLETED")
    return {"productive": 51_000}


@case
def its_batch_doubles(r, run):
    end = r.rows(run, r.rows(run, 0, 0, 30, 10, tokens=4096), 1500, 70, 17, tokens=8192)
    r.job(run, 0, end, "COMPLETED")
    return {"productive": 15_000 + 3500 * 17}


@case
def its_batch_halves_and_then_it_slows(r, run):
    end = r.rows(run, r.rows(run, 0, 0, 30, 20, tokens=8192), 1500, 30, 12, tokens=4096)
    r.job(run, 0, r.rows(run, end, 3000, 40, 18, tokens=4096), "COMPLETED")
    return {"productive": 1500 * 20 + 3500 * 12, "slowdown": 2000 * 6}


@case
def its_set_up_changes(r, run):
    r.job(run, 0, r.rows(run, 0, 0, 30, 10), "TIMEOUT")
    r.job(run, 15_000, r.rows(run, 15_000, 1500, 70, 13, job=2), "COMPLETED", job=2)
    for job, precision in ((1, "fp8"), (2, "bf16")):
        r.tables["training_setups"].append({"cluster": run, "job_id": job, "precision": precision})
    return {"productive": 15_000 + 3500 * 13}


def _habitual_attempt(r, run, start, first, **job):
    """It starts in 600 s, saves for a tenth of its time, and loses 1,000 s and a hang of 300."""
    r.job(run, start, start + 7900, "NODE_FAIL", **job)
    now, job = start + 600, {"job": job["job"]}
    for step in range(first, first + 450, 150):
        now = r.rows(run, now, step, 3, 12, **job)
        r.event(run, "checkpoint", now, now + 200, step + 150, **job)
        now += 200
    r.rows(run, now, first + 450, 2, 10, **job)


CALIBRATED = {
    "startup": 600,
    "productive": 18_000,
    "checkpoint": 2000,
    "lost_work": 1000,
    "hang": 300,
}


def calibrating(r):
    """Job 99 has no log, and is like the other runs of its cluster, or the rest of its own run."""
    for n in range(10):
        _habitual_attempt(r, "like_its_cluster", 0, 0, job=n, run_id=f"measured{n}")
        _habitual_attempt(r, "like_its_run", 7900 * n, 450 * n, job=n)
    for run in ("like_its_cluster", "like_its_run"):
        r.job(run, 79_000, 79_000 + 21_900, "NODE_FAIL", job=99)
