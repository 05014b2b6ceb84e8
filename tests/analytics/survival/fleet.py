"""One invented workspace, with a cluster per case. Every record spans 100 days from 2026-01-01."""

from datetime import UTC, date, datetime, timedelta

import numpy as np

START = datetime(2026, 1, 1)
SPAN = {"start_date": date(2026, 1, 1), "as_of": datetime(2026, 4, 11, tzinfo=UTC)}


def day(number):
    return (START + timedelta(days=float(number))).isoformat(" ", "seconds")


def table(header, *rows):
    return header + "\n" + "".join(",".join(map(str, row)) + "\n" for row in rows)


def link_log(**links):
    events = sorted((when, link, word) for link, own in links.items() for when, word in own)
    return "".join(
        f"{day(when).replace(' ', 'T')}+00:00 h kernel: {link}: {word} carrier\n"
        for when, link, word in events
    )


def planted():
    """Young nodes fail most (shape 0.5), and Bad's twice as often. New's are merely young."""
    random = np.random.default_rng(11)
    nodes, faults = [], []
    for number in range(1200):
        maker = ("Bad", "Good", "New")[number % 3]
        age = random.uniform(-60, 0) if maker == "New" else random.uniform(-20, 150)
        nodes.append((f"p{number}", 8, maker, f"hall{number % 2}", day(-age)))
        first, last = np.sqrt([max(age, 0), age + 100])
        count = random.poisson((2 if maker == "Bad" else 1) * (last - first) / 10)
        for when in random.uniform(first, last, count) ** 2 - age:
            faults.append(
                (f"p{number}", day(when), day(when + 0.01), random.choice(["gpu", "host"]))
            )
    return (
        table("node,gpus,manufacturer,building,in_service_from", *nodes),
        table("node,started_at,ended_at,failure_class", *faults),
    )


SMALL = {"cluster": "small"}
FILES = {
    "planted-nodes.csv": (planted()[0], {"cluster": "planted"}),
    "planted-faults.csv": (planted()[1], {"cluster": "planted", **SPAN}),
    "nodes.csv": (
        table(
            "node,gpus,manufacturer,in_service_from",
            ("a", 4, "Acme", day(-50)),
            ("b", 4, "Acme", day(20)),
            ("c", 2, "Other", day(0)),
        ),
        SMALL,
    ),
    "faults.csv": (
        table(
            "node,started_at,ended_at,failure_class,gpu,description",
            ("a", day(10), day(12), "hbm", 2, "=HYPERLINK(1) row remap failed under alice_w"),
            ("a", day(40), day(41), "gpu", 2, "fell off the bus in Secret Model v2"),
            ("a", day(60), day(61), "software", "", "bad image"),
            ("c", day(30), day(35), "host", "", "dead board"),
        ),
        SMALL | SPAN,
    ),
    "repairs.csv": (
        table(
            "node,part,repaired_at,serial_out,serial_in,reason,supplier,rma,outcome",
            ("a", "gpu", day(11), "007", "008", "asked by ALICE_W", "Acme", "@1", "credited"),
            ("a", "gpu", day(41), "008", "009", "dead", "", "R2", "No fault found"),
            ("a", "gpu", day(50), "009", "009", "reseat", "Acme", "", ""),
            ("c", "Compute-Tray", day(34), "T1", "T2", "dead board", "Other", "R3", ""),
            ("b", "psu", day(30), "P1", "P2", "dead", "Volt", "R4", "replaced"),
            ("b", "psu", day(70), "P2", "P3", "planned upgrade", "Volt", "", ""),
        ),
        SMALL | SPAN,
    ),
    "rack.csv": (
        table("node,gpus,rack,manufacturer", *((f"t{n}", 4, f"r{n // 4}", "Racks") for n in range(8))),
        {"cluster": "racks"},
    ),
    "rack-faults.csv": (
        table(
            "node,started_at,ended_at,failure_class",
            *((f"t{n}", day(10 + n / 1440), day(11), "nvswitch") for n in range(6)),
            *(("t0", day(20 + n / 1440), day(20 + n / 1440), "host") for n in range(4)),
        ),
        {"cluster": "racks", **SPAN},
    ),
    "days-nodes.csv": (
        table("node,gpus,manufacturer,in_service_from", ("d", 1, "Daily", day(0))),
        {"cluster": "days"},
    ),
    "days-faults.csv": (
        table("node,started_at,ended_at,failure_class,gpu", ("d", day(10.5), day(10.75), "gpu", 0)),
        {"cluster": "days", **SPAN},
    ),
    "days-repairs.csv": (
        table(
            "node,part,repaired_at,serial_out,serial_in",
            ("d", "gpu", "2026-01-11", "G1", "G2"),
            ("d", "fan", "2026-01-21", "F1", "F2"),
            ("d", "fan", "2026-01-21", "F2", "F3"),
            ("d", "dimm", "2026-01-31", "D1", "D2"),
            ("d", "dimm", "2026-01-31", "D2", "D1"),
        ),
        {"cluster": "days", **SPAN},
    ),
    "jobs.csv": (
        table(
            "job_id,started_at,ended_at,state,gpus,nodes,name,user,account",
            (1, day(9), day(10), "NODE_FAIL", 4, "a", "Secret Model v2", "alice_w", "moonshot"),
            (2, day(39), day(40), "NODE_FAIL", 4, "a", "hush-run", "bob", "moonshot"),
        ),
        SMALL,
    ),
    "a.log": (
        "2026-02-10T00:00:00+00:00 a kernel: NVRM: GPU at PCI:0000:3b:00: GPU-5a3e0000-0000-4000-8000-000000000000\n"
        "2026-02-10T00:00:00+00:00 a kernel: NVRM: GPU Board Serial Number: 666\n"
        "2026-02-10T00:00:00+00:00 a kernel: NVRM: Xid (PCI:0000:3b:00): 79, pid=77, "
        "name=hidden_proc, GPU has fallen off the bus. hush-run\n",
        SMALL,
    ),
    "links.log": (
        link_log(
            ib0=[(0, "gained")],
            ib1=[(0, "gained"), (10, "lost"), (10.001, "gained"), (10.002, "lost"), (11, "gained"), (90, "lost")],
            ib2=[(50, "lost"), (51, "gained")],
        ),
        {"cluster": "fabric", "as_of": SPAN["as_of"]},
    ),
    "snapshots.csv": (
        "node, timestamp, index, uuid, pci.bus_id, serial\n"
        "b, 2026/01/26 00:00:00.000, 0, GPU-old, 00000000:0A:00.0, 501\n"
        "b, 2026/03/22 00:00:00.000, 0, GPU-new, 00000000:0A:00.0, 502\n",
        SMALL,
    ),
    "lives.csv": (
        table(
            "unit,duration,failed,batch,entry_days,cause",
            ("u1", "10d", "yes", "x", 0, "fan"),
            ("u2", "20d", "no", "x", 0, ""),
            ("u3", "30d", "yes", "x", 15, "board"),
            ("u4", "40d", "no", "x", 0, ""),
            ("u5", "40d", "no", "<b>y</b>", 0, ""),
            ("u6", "0d", "yes", "", 0, "fan"),
        ),
        {"cluster": "lab"},
    ),
}  # fmt: skip
