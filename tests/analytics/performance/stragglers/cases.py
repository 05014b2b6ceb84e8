"""Invented clusters. Jobs run one an hour, and make 100 steps of 10 s unless they are slowed."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from random import Random

START = datetime(2026, 3, 1)
HOSTILE = "x`id`"


def at(hour, seconds=0):
    return START + timedelta(hours=hour, seconds=seconds)


@dataclass
class Job:
    nodes: list
    step_times: list  # one for each row of the log
    name: str = "llm"
    steps_a_row: int = 100


def names(count):
    return [f"n{number:02}" for number in range(count)]


def jobs(seed, factor, *, count=160, nodes=32, size=4, together=1):
    """`factor(hour, nodes)` slows a job. Nodes are placed in groups of `together`."""
    rng, every = Random(seed), names(nodes)
    groups = [every[first : first + together] for first in range(0, nodes, together)]
    placed = [
        [node for group in rng.sample(groups, size // together) for node in group]
        for _ in range(count)
    ]
    return [Job(held, [10 * factor(hour, held)]) for hour, held in enumerate(placed)]


def slow(*nodes, hours=range(10**6)):
    return lambda hour, held: 1.5 if hour in hours and set(nodes) & set(held) else 1


def noisy(seed, factor):
    """Every job wobbles, and one in ten is slow for reasons of its own."""
    rng = Random(f"noise {seed}")
    return lambda *job: factor(*job) * rng.gauss(1, 0.02) * (1.6 if rng.random() < 0.1 else 1)


def stays_put_after_a_change_of_code():
    """One job keeps its four nodes, and halfway through gets slower. Another runs elsewhere."""
    others = jobs(1, slow(), nodes=16)
    kept = ["k0", "k1", "k2", "k3"]
    return [
        Job(kept, [15 if hour > 80 else 10], "own") if hour % 2 else job
        for hour, job in enumerate(others)
    ]


def tails():
    """Steps are logged one by one. All jobs pause once, but the last does so five times as long."""
    usual, stuttering = [10] * 98 + [20] * 2, [10] * 98 + [100] * 2
    return [Job(names(4), rows, steps_a_row=1) for rows in (usual, usual, usual, stuttering)]


def renamed(case, old, new):
    for job in case:
        job.nodes = [new if node == old else node for node in job.nodes]
    return case


SEEDS = range(8)
OLD_NODES = names(4)
CASES = {
    "one": jobs(1, slow("n05")),
    "three": jobs(2, slow("n03", "n11", "n30"), count=240),
    "midway": jobs(3, slow("n07", hours=range(60, 180)), count=260),
    "repaired": jobs(1, slow("n05")),
    "hostile": renamed(jobs(1, slow("n05")), "n05", HOSTILE),
    "twins": jobs(4, slow("n05"), together=2),
    "twins_tested": jobs(4, slow("n05"), together=2),
    "twins_hot": jobs(4, slow("n05"), together=2),
    "twins_misled": jobs(4, slow("n05"), together=2),
    "twins_costly": [
        Job(job.nodes, job.step_times, steps_a_row=220)
        for job in jobs(4, slow("n05"), together=2, nodes=32, size=24, count=120)
    ],
    # Four nodes of an older platform, on which the same job takes half as long again.
    "mixed": jobs(9, slow(*OLD_NODES), size=2, together=2, count=240),
    "mixed_slow": jobs(9, slow("n09", *OLD_NODES), size=1, count=480),
    "rack": jobs(5, slow("n09"), nodes=64, size=16, together=8),
    "polluted": jobs(6, slow("n02"), nodes=8, size=6, count=120),
    "giant": jobs(7, slow("n40"), nodes=80, size=64, count=120),
    "giant_code": jobs(7, lambda hour, _: 1.5 if hour >= 40 else 1, nodes=66, size=64, count=120),
    "storage": jobs(8, lambda hour, _: 1.5 if 40 <= hour < 100 else 1, nodes=16),
    "code": stays_put_after_a_change_of_code(),
    "tails": tails(),
    "alone": [Job(names(4), [10], "first"), Job(names(4), [30], "second")],
    **{f"clean{seed}": jobs(seed, noisy(seed, slow())) for seed in SEEDS},
    **{f"noisy{seed}": jobs(seed, noisy(seed, slow(f"n{seed:02}"))) for seed in SEEDS},
}


def files():
    records = ["cluster,job_id,run_id,name,started_at,ended_at,state,gpus,nodes"]
    events = ["cluster,job_id,event,started_at,ended_at,step,steps"]
    for cluster, case in CASES.items():
        for hour, job in enumerate(case):
            now = 60
            for row, step_s in enumerate(job.step_times, start=1):
                began, now = now, now + round(step_s * job.steps_a_row)
                counts = f"{row * job.steps_a_row},{job.steps_a_row}"
                events.append(f"{cluster},{hour},step,{at(hour, began)},{at(hour, now)},{counts}")
            records.append(
                f"{cluster},{hour},{cluster}-{hour},{job.name},{at(hour)},{at(hour, now)},"
                f'COMPLETED,{8 * len(job.nodes)},"{",".join(job.nodes)}"'
            )
    heat = [
        f"twins_hot,{at(hour)},{node},0,thermal_throttle_s,{hour * seconds}"
        for hour in range(0, 168, 6)
        for node, seconds in (("n04", 0), ("n05", 1800))
    ]
    inventory = [
        f"{cluster},{node},8,p1,r{number // 8}"
        for cluster, count in (("one", 32), ("twins", 32), ("rack", 64))
        for number, node in enumerate(names(count))
    ]
    inventory += [
        f"{cluster},{node},8,{'old' if node in OLD_NODES else 'new'},"
        for cluster in ("mixed", "mixed_slow")
        for node in names(32)
    ]
    inventory += [f"twins_costly,{node},8,p2," for node in names(32)]
    return {
        "jobs.csv": records,
        "steps.csv": events,
        "inventory.csv": ["cluster,node,gpus,platform,rack", *inventory],
        "telemetry.csv": ["cluster,ts,node,gpu,metric,value", *heat],
        "faults.csv": [
            "cluster,node,started_at,ended_at",
            f"twins,n30,{at(5, 3000)},{at(5, 3100)}",
        ],
        "repairs.csv": ["cluster,node,part,repaired_at", f"repaired,n05,gpu,{at(161)}"],
        "validations.csv": [
            "cluster,node,test,started_at,passed",
            f'twins_tested,"n04,n05",all_reduce,{at(161)},false',
            f'twins_tested,"n04,n20",all_reduce,{at(162)},true',
            f'twins_tested,"n05,n20",all_reduce,{at(163)},false',
            *(f'twins_misled,"{node},n20",all_reduce,{at(161, n)},false' for n, node in enumerate(("n04", "n21", "n22"))),
        ],
    }  # fmt: skip
