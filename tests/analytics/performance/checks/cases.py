"""A cluster for each case. Its nodes are named after it, and all times are in March 2026."""

import re
from itertools import combinations
from random import Random

from tests.support.nccl_text import NETWORK_ERROR, nccl_run

VALIDATIONS = "cluster,node,test,started_at,passed,level,value,unit\n"
PROBES = "cluster,probed_at,node,link,kind,value,unit\n"
SEEDS = range(5)


def pairs(cluster, chosen, speed, day=1):
    """`speed` gives a pair's bandwidth, or None where it fails."""
    return "".join(
        nccl_run(
            [f"{cluster}{a}", f"{cluster}{b}"],
            speed(a, b),
            at=f"2026-03-{day:02}T10:{minute:02}:00Z",
            failure=None if speed(a, b) else NETWORK_ERROR,
        )
        for minute, (a, b) in enumerate(chosen)
    )


def ring(count):
    return [(n, (n + 1) % count) for n in range(count)]


def couples(count):
    return [(n, n + 1) for n in range(0, count, 2)]


def planted(seed):
    """Which two of 30 nodes are slow. They may be neighbours."""
    return set(Random(seed).sample(range(30), 2))


def noisy_ring(seed):
    rng, slow = Random(seed), planted(seed)
    speeds = {pair: rng.gauss(40, 1) * (0.6 if slow & set(pair) else 1) for pair in ring(30)}
    return pairs(f"seed{seed}x", speeds, lambda a, b: round(speeds[a, b], 2))


def measured(cluster, test, unit, by_node, day="03-01"):
    return "".join(
        f"{cluster},{cluster}{node},{test},2026-{day},true,,{value},{unit}\n"
        for node, value in enumerate(by_node)
    )


def samples(cluster, link, values, unit="us", kind="nvlink"):
    return "".join(
        f"{cluster},2026-03-01 10:00,{cluster}0,{link},{kind},{value},{unit}\n" for value in values
    )


def healthy_links(seed):
    """A spike in 150 samples puts one in many a link's P99."""
    rng = Random(seed)
    return "".join(
        samples(f"quiet{seed}x", link, [rng.gauss(2, 0.05) * (4 if rng.random() < 1 / 150 else 1) for _ in range(100)])
        for link in range(30)
    )  # fmt: skip


LINKS = (
    "".join(samples("probe", link, [2] * 100) for link in range(8))
    + samples("probe", "in-ns", [2000] * 100, "ns")
    + samples("probe", "slow", [3] * 100)
    + samples("probe", "tail", [2] * 90 + [8] * 10)
    + samples("probe", "stray", [2] * 98 + [8] * 2)
    + samples("probe", "brief", [2, 2, 8])
    + samples("probe", "alone", [9] * 100, kind="c2c")
    + "".join(samples("probe", f"bw{link}", [400], "Gb/s") for link in range(6))
    + samples("probe", "narrow", [25], "GB/s")
    + samples("probe", "dead", [0], "GB/s")
)
GROWING = nccl_run(["grown0", "grown1"], 40)

FILES = {
    "all.log": pairs("all", combinations(range(6), 2), lambda *pair: 20 if 2 in pair else 40),
    "once.log": pairs("once", couples(12), lambda a, b: 20 if a == 4 else 40),
    "path.log": pairs("path", ring(8), lambda a, b: 20 if a == 3 else 40),
    "few.log": pairs("few", couples(10), lambda a, b: 5 if a == 0 else 40),
    "split.log": pairs("split", combinations(range(4), 2), lambda a, b: 20 if a == 0 else 40),
    "broken.log": pairs("broken", ring(8), lambda *pair: None if 5 in pair else 40),
    "turned1.log": pairs("turned", ring(12), lambda *pair: 20 if 1 in pair else 40),
    "turned2.log": pairs("turned", ring(12), lambda *pair: 20 if 6 in pair else 40, day=8),
    "mended.log": pairs("mended", ring(8), lambda *pair: 20 if 1 in pair else 40),
    "fabric1.log": pairs("fabric", combinations(range(4), 2), lambda a, b: 700),
    "fabric2.log": pairs("fabric", [(a, b) for a in range(3) for b in (4, 5)], lambda a, b: 40),
    "grown1.log": GROWING[: GROWING.index("1073741824")],
    "grown2.log": GROWING + nccl_run(["grown0", "grown1"], 30),
    "sizes.log": (
        "".join(nccl_run([f"sizes{n}"], 40) for n in range(6)) + nccl_run(["sizes6"], 80, size=2**31)
    ),
    **{f"seed{seed}.log": noisy_ring(seed) for seed in SEEDS},
    "inventory.csv": "cluster,node,gpus,platform,domain,rack,in_service_from\n"
    + "".join(f"fabric,fabric{n},4,gb,d{n // 4},r{n // 4},\n" for n in range(8))
    + "".join(f"mixed,mixed{n},8,{'old' if n < 6 else 'new'},,,\n" for n in range(14))
    + "".join(f"due,due{n},8,h,,r{n // 4},{'2026-03-28' if n == 3 else ''}\n" for n in range(8))
    + "".join(f"leak,leak{n},8,h,,r{n},\n" for n in range(4))
    + "".join(f"back,back{n},8,h,,,\n" for n in range(8)),
    "values.csv": VALIDATIONS
    + measured("mixed", "gemm", "TFLOPS", [600] * 6 + [1500] * 7 + [1200])
    + measured("lag", "ping", "us", [10, 10, 10, 10, 10, 5, 20])
    + measured("back", "gemm", "TFLOPS", [600] * 7 + [300], "03-21")
    + measured("vague", "heat", "C", [60] * 6 + [90])
    + measured("newer", "gemm", "TFLOPS", [600] * 6, "01-01")
    + measured("newer", "gemm", "TFLOPS", [900] * 6)
    + "".join(
        measured("jitter", "gemm", "TFLOPS", [600] * 7 + [300 if n in range(3, 40, 6) else 600], f"03-01 10:{n:02}")
        for n in range(40)
    ),
    "checks.csv": VALIDATIONS
    + """\
due,due[0-2],diag,2026-03-01,true,node,,
due,due0,diag,2026-03-25,true,,,
due,due[4-7],diag,2026-03-24,true,node,,
due,due4,diag,2026-03-26,false,,,
due,due4,other,2026-03-27,true,,,
due,due[0-2],fabric,2026-03-02,true,,,
due,due[4-7],fabric,2026-03-27,false,,,
due,due0,soak,2026-03-02,true,,,
leak,leak[0-3],diag,2026-03-02,true,node,,
leak,leak1,diag,2026-03-03,true,,,
leak,leak3,diag,2026-03-04,false,,,
leak,leak3,diag,2026-03-04 01:00,false,,,
leak,leak3,diag,2026-03-05,skip,,,
""",
    "checks again.csv": VALIDATIONS + 'leak,"leak3,leak[0-2]",DIAG,2026-03-02,true,node,,\n',
    "repairs.csv": "cluster,node,part,repaired_at\nmended,mended1,nic,2026-03-02\n"
    "due,due2,gpu,2026-03-10 12:00\nback,back6,gpu,2026-03-20\nback,back7,gpu,2026-03-20\n",
    "probes.csv": PROBES + LINKS + "".join(map(healthy_links, SEEDS)),
    "probes again.csv": PROBES + samples("probe", "tail", [8] * 10),
}  # fmt: skip

# The logs name no cluster, so each node takes that of its inventory.
LOGGED = sorted(set(re.findall(r" on ((\w*[a-z])\d+) ", "".join(FILES.values()))))
FILES["logged.csv"] = "cluster,node,gpus\n" + "".join(
    f"{cluster},{node},8\n" for node, cluster in LOGGED if cluster != "fabric"
)
# Complete from March 1 to March 31.
FAULTS = """\
cluster,node,started_at,ended_at,failure_class
due,due2,2026-03-10,2026-03-11,gpu
due,due5,2026-03-25,2026-03-26,gpu
due,due6,2026-03-29,,gpu
back,back6,2026-03-19,,gpu
back,back7,2026-03-19,,gpu
leak,leak0,2026-03-03,2026-03-04,gpu
leak,leak1,2026-03-05 12:00,2026-03-07,gpu
leak,leak2,2026-03-10,2026-03-11,gpu
leak,leak3,2026-03-04 02:00,2026-03-06,gpu
"""
