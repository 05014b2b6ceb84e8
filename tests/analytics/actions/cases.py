"""Hand-made clusters for `actions`, one per case, all recorded from 1 January through 30 March 2026.

A cluster's nodes are NAME0, NAME1 and so on, of 8 GPUs each, and NAME0 is the one in question.
"""

from datetime import datetime, timedelta

END = 89
TEN_DAYS = range(6, END, 10)
"""Nine days, the last of them three days before the records end."""
RESET = "fleetgauge: reset: Xid 119 calls for a reset, and no job has run well since"
DRAIN = "fleetgauge: drain: 9 faults where its peers would have 0.2"
HOUR, MINUTE = 1 / 24, 1 / 1440
LAST = END - 1
"""The start of the last day."""


def at(day):
    return (
        ""
        if day is None
        else (datetime(2026, 1, 1) + timedelta(seconds=round(day * 86400))).isoformat()
    )


ROWS = {
    "inventory.csv": ["cluster,node,gpus,domain,in_service_to"],
    "faults.csv": ["cluster,node,started_at,ended_at,description"],
    "jobs.csv": ["cluster,job_id,started_at,ended_at,state,gpus,nodes"],
    "repairs.csv": ["cluster,node,part,repaired_at,validated_at,serial_out,serial_in,outcome"],
    "events.psv": ["Cluster|NodeName|TimeStart|TimeEnd|State|User|Reason"],
    "link_events.csv": ["cluster,occurred_at,link,event,node"],
    "telemetry.csv": ["cluster,ts,node,gpu,link,metric,value"],
}
LOGS = {}
"""File name → its text and its options."""


def add(file, *cells):
    ROWS[file].append(("|" if file.endswith("psv") else ",").join(map(str, cells)))


def cluster(name, nodes=50, leaves=None, domain=""):
    for n in range(nodes):
        add("inventory.csv", name, f"{name}{n}", 8, domain, at(leaves if n == 0 else None))
    for day in (0, LAST + 0.9):
        fail(name, [day], "scheduled maintenance", 0.1, node=nodes - 1)


def fail(name, days, cause="GPU fell off the bus", hours=6, node=0):
    for day in days:
        end = hours and day + hours * HOUR
        add("faults.csv", name, f"{name}{node}", at(day), at(end), cause)


def job(name, first, last, start, end, state="COMPLETED"):
    gpus, nodes = 8 * (last - first + 1), f"{name}[{first}-{last}]"
    add("jobs.csv", name, len(ROWS["jobs.csv"]), at(start), at(end), state, gpus, nodes)


def work(name, first, last, stops=(), hours=6):
    """Jobs all the time, but for so many hours after each stop."""
    starts = [0, *(day + hours * HOUR for day in stops)]
    for start, end in zip(starts, [*stops, END - HOUR], strict=True):
        job(name, first, last, start, end, "NODE_FAIL" if end in stops else "COMPLETED")


def repair(name, day, part, validated=None, serials=("", ""), outcome="", node=0):
    add("repairs.csv", name, f"{name}{node}", part, at(day), at(validated), *serials, outcome)


def event(name, start, end, state, reason, node=0):
    add(
        "events.psv",
        name,
        f"{name}{node}",
        at(start),
        at(end) or "Unknown",
        state,
        "root(0)",
        reason,
    )


def offender(name, days=TEN_DAYS, leaves=None, **fault):
    cluster(name, leaves=leaves)
    fail(name, days, **fault)


def hung(name, *hours):
    """Xid 119 at these hours of the last day."""
    add("inventory.csv", name, f"{name}0", 8, "", "")
    xid = "NVRM: Xid (PCI:0000:9b:00): 119, pid=1, name=python, Timeout waiting for RPC from GSP"
    lines = [(0, "eth0: link is up"), *((hour, xid) for hour in hours), (23.9, "eth0: link is up")]
    text = "".join(f"{at(LAST + h * HOUR)}+00:00 {name}0 kernel: {line}\n" for h, line in lines)
    LOGS[f"{name}-kern.log"] = text, {"cluster": name}


def controller(name, *lines):
    """slurmctld.log, with times in days."""
    lines = [(LAST, f"slurmctld version 24.11.5 started on cluster {name}"), *lines]
    lines.append((LAST + 0.99, "sched: Allocate JobId=1 NodeList=login1 #CPUs=1 Partition=cpu"))
    LOGS[f"{name}-slurmctld.log"] = "".join(f"[{at(t)}.000] {x}\n" for t, x in lines), {}


def snapshot(name, text, day=LAST + 0.9):
    seen = datetime.fromisoformat(f"{at(day)}+00:00")
    LOGS[f"{name}-snapshot.txt"] = text, {"cluster": name, "as_of": seen}


def links(name, bad_nodes):
    """Six links of one GPU on each of 18 trays. Link 0 recovers often on the bad ones."""
    cluster(name, 18, domain=f"{name}-rack")
    for node in range(18):
        for link in range(6):
            for day in range(LAST - 9, END):
                count = (day - LAST + 9) * 50 * (link == 0 and node in bad_nodes)
                cells = (f"{name}{node}", 2, link, "nvlink_recoveries", count)
                add("telemetry.csv", name, at(day + 0.5), *cells)


# What a drain gains and costs.
offender("lemon")
cluster("endless")
LOGS["starts.csv"] = (
    "cluster,node,started_at,description\n"
    + "".join(f"endless,endless0,{at(day)},GPU fell off the bus\n" for day in TEN_DAYS),
    {"format": "faults"},
)
offender("blips", hours=5 / 60)
offender("killer", hours=5 / 60)
work("killer", 0, 49, TEN_DAYS, 5 / 60)
offender("half")
work("half", 0, 24, TEN_DAYS)
offender("slowshop")
for other in (1, 2):
    fail("slowshop", [20 * other], hours=240, node=other)
    repair("slowshop", 20 * other + 9, "gpu", node=other)

# Nodes that are gone or out.
offender("left", leaves=LAST)
offender("leaving", leaves=END + 5)
offender("leased", leaves=5000)
offender("out")
fail("out", [LAST], hours=None)
offender("scrapped")
fail("scrapped", [LAST], hours=None)
for day in (*TEN_DAYS[:3], LAST + 0.1):
    repair("scrapped", day + HOUR, "tray", outcome="scrapped" * (day > LAST))
offender("draining")
job("draining", 0, 0, LAST, None, "RUNNING")
snapshot("draining", f"NODELIST|STATE|TIMESTAMP|REASON\ndraining0|draining|{at(LAST + 0.5)}|bad?\n")
cluster("ended")
ROWS["faults.csv"].pop()
fail("ended", range(3, 40, 4))

# Whose fault it is.
offender("epilog", cause="epilog failed")
offender("mount", cause="NHC: /scratch not mounted")
offender("nvme", cause="NVMe drive failed")
offender("silent", cause="Not responding")
offender("mixed", TEN_DAYS[::2])
fail("mixed", TEN_DAYS[1::2], "Not responding")
offender("mostlysoft", TEN_DAYS[:-1], cause="epilog failed")
fail("mostlysoft", TEN_DAYS[-1:])
cluster("feed", 8, domain="feed-rack")
for n in range(8, 50):
    add("inventory.csv", "feed", f"feed{n}", 8, "", "")
for n in range(8):
    fail("feed", TEN_DAYS, "power loss", node=n)

# Flaps, every 12 minutes for 8 hours.
for name, start, cause in (
    ("flapped", LAST - 3, "NHC: IB link down"),
    ("flapping", LAST + 0.5, "NHC: IB link down"),
    ("recabled", LAST + 0.5, "NHC: IB link down"),
    ("softflap", LAST + 0.5, "prolog error"),
):
    offender(name, [start + k * 12 * MINUTE for k in range(40)], cause=cause, hours=5 / 60)
repair("recabled", LAST + 0.9, "cable")

for name, start, nodes in (
    ("blinking", LAST + 0.5, 1),
    ("blinked", LAST - 3, 1),
    ("leaf", LAST + 0.5, 8),
):
    cluster(name)
    for n in range(nodes):
        for k in range(40):
            add(
                "link_events.csv",
                name,
                at(start + k * 12 * MINUTE),
                f"port{n}",
                "flap",
                f"{name}{n}",
            )

# Hours worked.
offender("busy", TEN_DAYS[3:])
work("busy", 0, 0, TEN_DAYS[3:])
offender("seldom", TEN_DAYS[-3:])
work("seldom", 1, 49)
for day in TEN_DAYS[-3:]:
    job("seldom", 0, 0, day - 2 * HOUR, day, "NODE_FAIL")
for n in range(1, 50):
    fail("seldom", [n * 1.7], node=n)
offender("longdown", [1, 30, 59], hours=28.5 * 24)
for n in range(1, 50):
    fail("longdown", [n * 1.7], node=n)

# Swaps and cures. Each node fails once more afterwards.
for name, serials, outcome in (
    ("swapped", ("old", "new"), ""),
    ("replaced", ("", ""), "replaced"),
    ("reseated", ("old", "old"), ""),
    ("kept", ("", ""), "not replaced"),
):
    offender(name)
    repair(name, TEN_DAYS[-2] + HOUR, "tray", serials=serials, outcome=outcome)
offender("newlemon", range(LAST - 20, LAST, 4))
repair("newlemon", LAST - 22, "tray", serials=("old", "new"))
offender("cured", [*range(2, 22, 2), LAST - 2])

# A third of this fleet's repairs don't hold, and one node had four in a row that didn't.
cluster("botched", 200)
fail("botched", range(LAST - 9, LAST, 2))
for n in range(1, 40):
    fail("botched", [n * 2 + k * 2 for k in range(1 + (n % 3 == 0) + (n % 9 == 0))], node=n)

# A cable cartridge.
links("cartridge", range(18))
links("refitted", range(18))
repair("refitted", LAST + 0.7, "cable cartridge", node=5)
links("costly", range(18))
for n in range(18):
    fail(
        "costly", [LAST - 7 + n / 24, LAST - 5 + n / 24, LAST - 3 + n / 24], "NVLink error", node=n
    )
links("onelink", [0])
links("linkdone", [0])
event("linkdone", LAST + 0.6, LAST + 0.8, "DRAIN", "fleetgauge: drain: a degraded NVLink")

# Slurm's records of our reset, ordered at 13:00, of a GPU that hung at 10:00.
ORDER = LAST + 13 * HOUR
BACK = ORDER + 10 * MINUTE
for name in ("hung", "cut", "logged", "rebooted", "sinfo", "scontrol", "timedout", "dead", "stuck"):
    hung(name, 10)
event("cut", ORDER, BACK, "DOWN", RESET[:19])
controller(
    "logged",
    (ORDER, f"update_node: node logged0 reason set to: {RESET}"),
    (ORDER, "update_node: node logged0 state set to DRAINED"),
    (BACK, "node logged0 returned to service"),
)
controller(
    "rebooted",
    (ORDER, "reboot request queued for nodes rebooted0"),
    (BACK, "node rebooted0 returned to service"),
)
job("sinfo", 0, 0, LAST, None, "RUNNING")
snapshot("sinfo", f"NODELIST|STATE|TIMESTAMP|REASON\nsinfo0|drng@|{at(ORDER)}|{RESET[:20]}\n")
snapshot(
    "scontrol",
    "NodeName=scontrol0 Arch=x86_64\n   CPUAlloc=0 CPUTot=112\n"
    "   State=DOWN+DRAIN+REBOOT_ISSUED ThreadsPerCore=1\n"
    f"   Reason={RESET} : reboot issued [root@{at(ORDER)}]\n",
    ORDER + 5 * MINUTE,
)
for name in ("timedout", "dead"):
    event(name, ORDER, BACK, "DOWN", f"{RESET} : reboot issued")
event("timedout", BACK, BACK + HOUR / 2, "DOWN", f"{RESET} : reboot timed out")
event("dead", BACK, None, "DOWN*", "Not responding")
event("stuck", ORDER, ORDER + 9 * HOUR, "DOWN", f"{RESET} : reboot issued")
hung("repeating", 10, 11, 12, 20)
hung("again", 10, 16)
hung("thrice", 1, 16, 20)
for name, hour in (("again", 13), ("thrice", 13), ("thrice", 18)):
    event(name, LAST + hour * HOUR, LAST + hour * HOUR + 10 * MINUTE, "DOWN", RESET)

# Slurm's records of our drain.
for name in ("drained", "relabelled", "ready", "relapsed", "onlyreset"):
    offender(name)
event("drained", LAST - 1, LAST, "DRAIN", DRAIN)
event("relabelled", LAST - 1, LAST - 0.5, "DRAIN", DRAIN)
event("relabelled", LAST - 0.5, LAST, "DRAIN", "replacing GPU 3")
event("ready", LAST - 1, None, "DRAIN", DRAIN)
repair("ready", LAST + HOUR, "gpu", validated=LAST + 2 * HOUR)
event("relapsed", LAST - 8, LAST - 7.75, "DRAIN", DRAIN)
event("onlyreset", LAST - 1, LAST - 1 + 10 * MINUTE, "DOWN", RESET)

FILES = {name: ("\n".join(rows) + "\n", {}) for name, rows in ROWS.items()} | LOGS
