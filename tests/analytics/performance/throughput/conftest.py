"""One build, with a cluster per case. 2026-03-02 is a Monday."""

from datetime import datetime, timedelta

import pytest

from fleetgauge.warehouse import Warehouse, Workspace
from tests.support import ROOT, built, take, write

MLPERF = ROOT.parent / "shared/data/training/mllog"


def at(seconds=0, day=0):
    return f"{datetime(2026, 3, 2) + timedelta(day, seconds):%Y-%m-%dT%H:%M:%SZ}"


TABLES = {
    "inventory": ["cluster,node,gpus,platform,domain,building"],
    "jobs": ["cluster,job_id,started_at,ended_at,state,gpus,nodes,name,run_id"],
    "events": ["cluster,job_id,event,started_at,ended_at,step,steps,replicas,tokens,tflops_per_gpu"],
    "setups": ["cluster,job_id,software,precision,platform,parameters,global_batch,sequence_length,valid_from"],
    "firmware": ["cluster,node,component,version,installed_at"],
    "faults": ["cluster,node,started_at,ended_at,description,planned"],
    "links": ["cluster,occurred_at,link,event,tier,building,node"],
}  # fmt: skip


def add(table, *cells):
    cells += ("",) * (TABLES[table][0].count(",") + 1 - len(cells))
    TABLES[table].append(",".join(f'"{cell}"' for cell in cells))


def steps(cluster, job, start, end, last, count, *, tokens="", tflops="", replicas="", day=0):
    times = at(start, day), at(end, day)
    add("events", cluster, job, "step", *times, last, count, replicas, tokens, tflops)


def short_job(cluster, job, step_s, nodes, gpus, name, day):
    """1,000 steps, in a run of its own."""
    end = round(1000 * step_s)
    add("jobs", cluster, job, at(0, day), at(end, day), "COMPLETED", gpus, nodes, name, job)
    steps(cluster, job, 0, end, 1000, 1000, day=day)


# The worked example of docs/goodput.md, at 1,000 tokens/s and 400 TFLOP/s per GPU.
add("jobs", "worked", 1, at(0), at(1930), "NODE_FAIL", 64, "", "w", "w")
add("jobs", "worked", 1, at(2230), at(3330), "COMPLETED", 64, "", "w", "w")
for start, last, count in ((100, 100, 100), (1130, 150, 50), (2330, 200, 100)):
    steps("worked", 1, start, start + 10 * count, last, count, tokens=640_000 * count, tflops=400)
add("events", "worked", 1, "checkpoint", at(1100), at(1130), 100)
add("events", "worked", 1, "restore", at(2280), at(2330), 100)
add("setups", "worked", 1, "old", "BFloat16", "h100-nvl8")
add("setups", "worked", 1, "new", "", "", "", "", "", at(2000))
add("jobs", "worked", 2, at(0), at(3330), "COMPLETED", 64, "", "unlogged")

# 8,000 tokens a step on 8 GPUs: 1 s on the first day, and 2 s on the second.
add("jobs", "slowing", 3, at(83_400), at(88_400), "COMPLETED", 8, "", "s")
for start, end, last in ((83_400, 84_400, 1000), (84_400, 85_400, 2000), (85_400, 86_400, 3000), (86_400, 88_400, 4000)):  # fmt: skip
    steps("slowing", 3, start, end, last, 1000, tokens=8e6)

# One of two replicas is away for the second half.
add("jobs", "replica", 4, at(0), at(2000), "COMPLETED", 8, "", "r")
steps("replica", 4, 0, 1000, 1000, 1000, tokens=8e6, replicas=2)
add("events", "replica", 4, "replica_lost", at(1000), "", "", "", 1)
steps("replica", 4, 1000, 2000, 2000, 1000, tokens=4e6, replicas=1)

for job, (precision, platform, tflops) in enumerate(
    [("bf16", "mine", 100), ("fp8", "mine", 100), ("bf16", "mine", 600), ("", "mine", 100), ("bf16", "", 100), ("fp8", "h100-nvl8", 100)], 10
):  # fmt: skip
    add("jobs", "peaks", job, at(0), at(100), "COMPLETED", 8, "", f"p{job}")
    steps("peaks", job, 0, 100, 10, 10, tflops=tflops)
    add("setups", "peaks", job, "", precision, platform)

# v2 takes a quarter longer, but mostly runs the quick model, so that on average it looks faster.
# The driver changes nothing, and job 108 meets a straggler.
add("inventory", "versions", "v1", 8, "h100-nvl8")
add("firmware", "versions", "v1", "driver", "570", at(0, -9))
add("firmware", "versions", "v1", "driver", "580", at(80_000, 3))
for day, (name, software, step_s) in enumerate(
    [
        *[("big", "v1", 8), ("big", "v1", 8), ("small", "v1", 2), ("small", "v2", 2.5)],
        *[("big", "v1", 8), ("small", "v2", 2.5), ("big", "v2", 10), ("small", "v2", 2.5)],
        ("small", "v2", 5),
    ]
):
    short_job("versions", 100 + day, step_s, "v1", 8, name, day)
    add("setups", "versions", 100 + day, software)

# Two racks of two nodes. The batch grows with the job; 2 nodes take 1.25 s packed and 1.6 s spread.
for node in ("a1", "a2", "b1", "b2"):
    add("inventory", "placed", node, 4, "gb200-nvl72", node[0])
for day, (nodes, step_s) in enumerate(2 * [("a1", 1), ("a[1-2]", 1.25), ("a1,b1", 1.6)]):
    gpus = 4 if nodes == "a1" else 8
    short_job("placed", 200 + day, step_s, nodes, gpus, "m", day)
    add("setups", "placed", 200 + day, "", "bf16", "", 7e9, gpus, 4000)

# Two models under one name, at one pace in TFLOP/s. The larger came with v2.
for day, (software, parameters, step_s) in enumerate([("v1", 7e9, 1), ("v2", 70e9, 10)]):
    short_job("namesakes", 250 + day, step_s, "", 8, "train", day)
    add("setups", "namesakes", 250 + day, software, "", "", parameters, 8, 4000)

# One week. Jobs stop at noon: for no known reason on Tuesday, and of a lost link on Wednesday.
for node, building in (("n1", "east"), ("n2", "east"), ("n3", "west"), ("n4", "west")):
    add("inventory", "net", node, 8, "h100-nvl8", "", building)
NOON = 43_200
add("jobs", "net", 300, at(0), at(NOON, 1), "FAILED", 16, "n[1-2]", "a")
add("jobs", "net", 301, at(0), at(NOON, 2), "FAILED", 16, "n[3-4]", "b")
add("jobs", "net", 302, at(0, 3), at(NOON, 3), "FAILED", 8, "n1", "alone")
add("jobs", "net", 303, at(0, 4), at(NOON, 6), "COMPLETED", 32, "n[1-4]", "c")
add("faults", "net", "n2", at(0, 3), at(7200, 3), "maintenance", "true")
for second, day, link, event, tier, building, node in (
    (NOON - 100, 1, "p1", "LinkDown", "", "", "n1"),
    (NOON - 95, 1, "p1", "link_up", "", "", "n1"),
    (NOON - 100, 3, "p1", "flap", "", "", "n1"),
    (NOON - 100, 2, "p3", "down", "", "", "n3"),
    (NOON - 95, 2, "p3", "Lost carrier", "", "", "n3"),
    (NOON + 3000, 2, "p3", "up", "", "", "n3"),
    (3600, 3, "p2", "flap", "", "", "n2"),
    (NOON - 300, 1, "up1", "flap", "Spine", "east", ""),
    (NOON - 300, 1, "up2", "flap", "spine", "East", ""),
    (NOON - 300, 1, "up3", "flap", "spine", "west", ""),
    (NOON + 300, 1, "up1", "flap", "spine", "east", ""),
    (0, 0, "c1", "flap", "core", "", ""),
    (0, 6, "c1", "flap", "core", "", ""),
    (0, 5, "c1", "crc_errors", "core", "", ""),
):
    add("links", "net", at(second, day), link, event, tier, building, node)
add("links", "jobless", at(0), "x", "down")
# A host's log covers 20 days, and the switches' export two.
add("inventory", "brief", "k1", 8, "h100-nvl8")
for day in (0, 0, 1, 1):
    add("links", "brief", at(len(TABLES["links"]) * 600, day), "s1", "flap", "spine")
# The switch's end of the flap in that log.
add("links", "brief", "2026-03-01T08:00:01Z", "leaf1:swp3", "flap", "host", "", "k1")
KERNEL = """2026-02-17T00:00:00+00:00 k1 kernel: EXT4-fs (sda1): mounted filesystem
2026-03-01T08:00:00+00:00 k1 systemd-networkd[5]: ib0: Lost carrier
2026-03-01T08:00:04+00:00 k1 systemd-networkd[5]: ib0: Gained carrier
2026-03-08T12:00:00+00:00 k1 kernel: EXT4-fs (sda1): mounted filesystem
"""
# The same flap of p1, by another clock.
AGAIN = f"cluster,occurred_at,link,event,node\nnet,{at(NOON - 99, 1)},p1,flap,n1\n"


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("throughput")
    workspace = Workspace(folder / "workspace")
    peaks = "platform;precision;dense_tflops\nMine;bf16;500\nh100-nvl8;fp8;2000"
    write(workspace.catalogues_folder / "peaks.csv", peaks)
    files = {name: "\n".join(rows) for name, rows in TABLES.items()} | {"again": AGAIN}
    take(workspace, *(write(folder / f"{name}.csv", text) for name, text in files.items()))
    take(workspace, write(folder / "kern.log", KERNEL), cluster="brief")
    if MLPERF.exists():
        take(workspace, MLPERF, cluster="mlperf")
    built(workspace).close()
    return workspace


@pytest.fixture(scope="session")
def warehouse(site):
    with Warehouse.open(site.root) as opened:
        yield opened
