"""Training events on their attempts. Each cluster is a case."""

from tests.support import values

EVENTS = "cluster,job_id,event,started_at,ended_at,step\n"
FILES = {
    "jobs.csv": """
        cluster,job_id,started_at,ended_at,state,gpus
        requeue,1,2026-03-01 00:00:00,2026-03-01 01:00:00,NODE_FAIL,64
        requeue,1,2026-03-01 01:00:20,2026-03-01 02:00:00,COMPLETED,32
        """,
    "first.csv": EVENTS
    + ",1,step,2026-02-28 23:59:30,2026-02-28 23:59:40,1\n"
    + ",1,step,2026-03-01 00:59:58,2026-03-01 01:00:08,2\n",
    "second.csv": EVENTS
    + "requeue,1,step,2026-03-01 00:59:58,2026-03-01 01:00:08,2\n"
    + "requeue,1,Restore,2026-03-01 01:00:15,2026-03-01 01:01:00,1\n"
    + "requeue,1,step,2026-03-01 01:01:00,2026-03-01 01:01:10,2\n"
    + "requeue,1,step,2026-03-01 05:00:00,2026-03-01 05:00:10,3\n",
    "async.csv": """
        cluster,job_id,event,started_at,ended_at,step,is_blocking
        async,8,checkpoint,2026-03-01 00:00:10,2026-03-01 00:00:11,1,true
        async,8,checkpoint,2026-03-01 00:00:10,2026-03-01 00:00:40,1,false
        """,
    "slurm-9.err": "slurmstepd: error: *** JOB 9 ON n1 CANCELLED AT 2026-03-01T00:10:00 ***\n",
    "slurm-9.out": "using world size: 8\nEND TIME: Sun Mar  1 00:10:30 UTC 2026\n",
    "alone.csv": (
        EVENTS
        + "alone,7,step,2026-03-01 00:00:00,2026-03-01 00:00:10,1\n"
        + "alone,7,checkpoint,2026-03-01 00:00:10,2026-03-01 00:00:40,1\n",
        {"nodes": 2, "gpus_per_node": 8},
    ),
}


def test_an_event_counts_once_on_the_nearest_attempt_or_on_none(warehouse):
    assert values(
        warehouse,
        "select event, step, attempt from fct_training_events e left join fct_job_attempts "
        "using (attempt_id) where e.cluster = 'requeue' order by e.started_at",
    ) == [("step", 1, 1), ("step", 2, 1), ("restore", 1, 2), ("step", 2, 2), ("step", 3, None)]


def test_a_job_known_only_from_its_events_has_an_attempt_but_no_exposure(warehouse):
    assert values(
        warehouse,
        "select count(attempt_id), count(distinct attempt_id), min(gpus) from fct_training_events "
        "where cluster = 'alone'",
    ) == [(2, 1, 16)]
    assert values(warehouse, "select distinct cluster from fct_exposure") == [("requeue",)]


def test_different_events_at_one_moment_are_not_copies(warehouse):
    assert values(
        warehouse,
        "select job_id, count(*) from fct_training_events "
        "where (job_id, event) in (('8', 'checkpoint'), ('9', 'job_end')) group by 1 order by 1",
    ) == [("8", 2), ("9", 2)]
