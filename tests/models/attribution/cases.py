"""Invented records for every rule of attribution. Times are minutes from noon."""

import json
from datetime import datetime, timedelta
from random import Random

NOON = datetime(2026, 3, 1, 12)


def at(minutes):
    return NOON + timedelta(minutes=minutes)


def job(name, state, start=-120, end=0, nodes=None, cluster="c", gpus=8):
    return f'{cluster},{name},{at(start)},{at(end)},{state},{gpus},"{nodes or name}"\n'


def steps(name, start, count, first=1, minutes=1):
    """Steps of a minute each, the first beginning at `start`."""
    return "".join(
        event(name, "step", start + n * minutes, start + (n + 1) * minutes, first + n)
        for n in range(count)
    )


def event(name, kind, start, end=None, step="", replicas=""):
    return f"c,{name},{kind},{at(start)},{'' if end is None else at(end)},{step},{replicas}\n"


def fault(node, start, words="Xid 48", cluster="c"):
    return f"{cluster},{node},{at(start)},{at(start + 1)},{words}\n"


def rolled_back(name):
    """Work stops at -90, a checkpoint loads from -88 to -85, and work goes on to noon."""
    return steps(name, -110, 20) + event(name, "restore", -88, -85, 10) + steps(name, -85, 85, 11)


# Name: job records, training events, faults. Each job has a node of its own name.
CASES = {
    "rollback": (job("rollback", "COMPLETED"), rolled_back("rollback"), fault("rollback", -90)),
    "loss_spike": (job("loss_spike", "COMPLETED"), rolled_back("loss_spike"), ""),
    "step_back": (
        job("step_back", "COMPLETED"),
        steps("step_back", -110, 20) + steps("step_back", -86, 86, 11),
        fault("step_back", -90),
    ),
    "first_restore": (
        job("first_restore", "COMPLETED"),
        event("first_restore", "restore", -119, -118, 5) + steps("first_restore", -118, 118, 6),
        fault("first_restore", -119),
    ),
    "recovered": (
        job("recovered", "CANCELLED", end=-82),
        steps("recovered", -110, 20)
        + event("recovered", "restore", -88, -85, 10)
        + steps("recovered", -85, 3, 11),
        fault("recovered", -90),
    ),
    "failed_restore": (
        job("failed_restore", "FAILED", end=-87),
        steps("failed_restore", -110, 20) + event("failed_restore", "restore", -88),
        fault("failed_restore", -90),
    ),
    "replica": (
        job("replica", "COMPLETED"),
        steps("replica", -110, 110)
        + event("replica", "replica_lost", -60, replicas=3)
        + event("replica", "replica_lost", -59.5, replicas=2)
        + event("replica", "restore", -42, -41, 68)
        + event("replica", "replica_joined", -40, replicas=4),
        fault("replica", -61, "NVLink down"),
    ),
    "replica_alone": (
        job("replica_alone", "COMPLETED"),
        event("replica_alone", "replica_lost", -60, replicas=1),
        "",
    ),
    "last_replica": (
        job("last_replica", "NODE_FAIL"),
        steps("last_replica", -110, 108) + event("last_replica", "replica_lost", -1, replicas=1),
        "",
    ),
    "hang": (job("hang", "TIMEOUT"), steps("hang", -110, 20), fault("hang", -90)),
    "outlived": (job("outlived", "TIMEOUT"), steps("outlived", -110, 110), fault("outlived", -90)),
    "watchdog": (
        job("watchdog", "FAILED"),
        event("watchdog", "watchdog_timeout", -31, -1),
        fault("watchdog", -31),
    ),
    "symptom": (job("symptom", "FAILED"), event("symptom", "watchdog_timeout", -11, -1), ""),
    "crashed": (
        job("crashed", "COMPLETED"),
        steps("crashed", -110, 108) + event("crashed", "crash", -1),
        fault("crashed", -2),
    ),
    "straggler": (
        job("straggler", "REQUEUED") + job("straggler", "COMPLETED", 10, 60),
        steps("straggler", -110, 90)
        + steps("straggler", -20, 10, 91, minutes=2)
        + steps("straggler", 15, 45, 91),
        fault("straggler", -1, "fan"),
    ),
    "shrank": (
        job("shrank", "RESIZING", end=-60, nodes="shrank,s2", gpus=16)
        + job("shrank", "COMPLETED", start=-60, nodes="s2"),
        steps("shrank", -110, 110),
        fault("shrank", -61),
    ),
    "halted": (
        job("halted", "RESIZING", end=-60, nodes="halted,h2", gpus=16)
        + job("halted", "COMPLETED", start=-60, nodes="h2"),
        steps("halted", -110, 49) + steps("halted", -50, 50, 50),
        fault("halted", -61),
    ),
    "replica_done": (
        job("replica_done", "COMPLETED"),
        steps("replica_done", -110, 109) + event("replica_done", "replica_lost", -0.5, replicas=1),
        "",
    ),
    # Each of these two loses a link at -6, in the kernel's log.
    "stepped_on": (
        job("stepped_on", "CANCELLED", nodes="stepped_on,so2"),
        steps("stepped_on", -110, 110),
        "",
    ),
    "slowed": (
        job("slowed", "CANCELLED", nodes="slowed,sl2"),
        steps("slowed", -110, 104) + steps("slowed", -6, 2, 105, minutes=3),
        "",
    ),
    "sparse": (job("sparse", "COMPLETED"), rolled_back("sparse"), fault("sparse", -89)),
}
EXPECTED = {
    # Class, recovery, manifestation, and minutes to detect and to recover.
    "rollback": ("hbm", "rollback", "stop", 2, 3),
    "step_back": ("hbm", "rollback", "stop", 4, 0),
    "recovered": ("hbm", "rollback", "stop", 2, 3),
    "failed_restore": ("hbm", "restart", "stop", 3, None),
    "replica": ("nvlink", "replica", "slow", 1, 20),
    "replica_alone": ("unattributed", "replica", "slow", None, None),
    "last_replica": ("unattributed", "restart", "stop", 2, None),
    "hang": ("hbm", "restart", "hang", 90, None),
    "watchdog": ("hbm", "restart", "hang", 31, None),
    "crashed": ("hbm", "restart", "stop", 2, None),
    "straggler": ("cooling", "restart", "slow", 0, 15),
    "halted": ("hbm", "resize", "stop", 1, 10),
    "slowed": ("network", "restart", "slow", 0, None),
    "sparse": ("hbm", "rollback", "stop", 1, 3),
}


def xid(node, minutes, code, words="GPU has fallen off the bus."):
    return f"{at(minutes).isoformat()}+0000 {node} kernel: NVRM: Xid (PCI:0000:2a:00): {code}, {words}\n"


def carrier(node, lost, gained):
    return "".join(
        f"{at(minutes).isoformat()}+0000 {node} systemd-networkd[812]: ib0: {change} carrier\n"
        for minutes, change in ((lost, "Lost"), (gained, "Gained"))
    )


def slurm_event(node, start, state, reason, cluster="late"):
    return (
        f"{cluster}|{node}|{at(start).isoformat()}|{at(60).isoformat()}|{state}|{reason}|root(0)\n"
    )


def alarm(node, minutes, message, severity="Critical"):
    entry = {"Id": "1", "Created": f"{at(minutes).isoformat()}Z", "Severity": severity}
    log = {"@odata.type": "#LogEntryCollection.LogEntryCollection"}
    return json.dumps(log | {"Members": [entry | {"Message": message}]}), {"node": node}


def readings(node, metric, *samples):
    return "".join(f"s,{at(minutes)},{node},0,{metric},{value}\n" for minutes, value in samples)


def sighting(day, serial):
    uuid = f"GPU-5a3e0000-0000-4000-8000-{serial:012}"
    header = "timestamp, index, uuid, pci.bus_id, serial, driver_version"
    row = f"2026/03/0{day} 00:00:00.000, 0, {uuid}, 00000000:1B:00.0, {serial}, 570.{day}"
    return f"{header}\n{row}\n", {"node": "p1", "cluster": "parts"}


# Cluster s has a sensor's word for each job, all FAILED at noon but for `dead`.
SENSED = ("leak", "psu", "gauge", "stale", "ecc", "both", "bug", "storm", "dead")
# Cluster late has no training log, and its evidence lies outside the plain window or is indirect.
LATE = {"unseen_hang": "FAILED", "too_early": "FAILED", "abandoned": "CANCELLED"}
LATE |= {"cancelled_later": "CANCELLED", "silent": "FAILED", "stuck": "REQUEUED"}
LATE |= {"link": "FAILED", "flap": "FAILED"}
# Cluster honest has users' failures and cancels, beside events that did not cause them.
HONEST = dict.fromkeys(("user_bug", "bug_and_nic", "one_psu", "blip", "old_ticket"), "FAILED")
HONEST |= {
    "serviced": "CANCELLED",
    "any_xid": "FAILED",
    "two_xids": "FAILED",
    "before_service": "FAILED",
}
# Jobs that end at noon: the state, the end of the last step, and when a fault came.
_rng = Random(4)
_STATES = ("COMPLETED", "FAILED", "REQUEUED", "CANCELLED", "TIMEOUT", "NODE_FAIL", "PREEMPTED")
DRAWN = {
    f"d{n}": (_rng.choice(_STATES), -_rng.randrange(40), _rng.randrange(-45, 10))
    for n in range(300)
}
DAY = 24 * 60
JOBS = "cluster,job_id,started_at,ended_at,state,gpus,nodes\n"
MARKUP = "**<b>x</b>** :smile: [a](b) \x1b[31m"
FILES = {
    "jobs.csv": JOBS
    + "".join(case[0] for case in CASES.values())
    + "".join(job(n, "NODE_FAIL" if n == "dead" else "FAILED", cluster="s") for n in SENSED)
    + job("tray", "FAILED", cluster="s")
    + job("relapse", "FAILED", nodes="relapse,rl2", cluster="relapse")
    + job("twin", "NODE_FAIL", nodes="t1", cluster="s")
    + job("twin", "NODE_FAIL", nodes="t2", cluster="fs", start=-700, end=-600)
    + job("early", "FAILED", end=2, nodes="f1", cluster="fs")
    + job("late", "FAILED", end=25, nodes="f[2-3]", cluster="fs", gpus=16)
    + job("cancelled", "CANCELLED", end=3, nodes="f4", cluster="fs")
    + job("after", "FAILED", end=90, nodes="f5", cluster="fs")
    + job("wide", "FAILED", nodes="w[1,3]", cluster="net")
    + job("single", "FAILED", nodes="w2", cluster="net")
    + job("local", "FAILED", nodes="w[3-4]", cluster="net", end=3)
    + job("elsewhere", "FAILED", nodes="w[5-6]", cluster="net")
    + "".join(job(n, state, nodes=f"{n},{n}2", cluster="late") for n, state in LATE.items())
    + "".join(job(n, state, cluster="honest") for n, state in HONEST.items())
    + "".join(job(f"u{n}", "FAILED", n - 4, n, "u", "busy") for n in range(-715, 720, 5))
    + "".join(job(f"v{n}", "FAILED", 200, 301, cluster="busy") for n in range(20))
    + job("log_ends", "TIMEOUT", cluster="quiet")
    + job("stalls", "TIMEOUT", cluster="quiet")
    + job("two_stops", "NODE_FAIL", end=-82, cluster="noted")
    + job("came_back", "NODE_FAIL", cluster="noted")
    + job("small", "FAILED", nodes="b0", cluster="big")
    + job("large", "FAILED", nodes="b[1-99]", cluster="big")
    + job("before", "COMPLETED", 0, 60, "p1", "parts")
    + job("across", "COMPLETED", DAY, 2 * DAY, "p1", "parts")
    + job("since", "COMPLETED", 2 * DAY, 2 * DAY + 60, "p1", "parts"),
    "events.csv": "cluster,job_id,event,started_at,ended_at,step,replicas\n"
    + "".join(case[1] for case in CASES.values()),
    "more_events.csv": "cluster,job_id,event,started_at,ended_at,step,replicas\n"
    + (steps("log_ends", -110, 10) + steps("stalls", -110, 80)).replace("c,", "quiet,")
    + (
        steps("two_stops", -110, 20)
        + event("two_stops", "restore", -88, -85, 10)
        + steps("two_stops", -85, 3, 11)
    ).replace("c,", "noted,"),
    "faults.csv": "cluster,node,started_at,ended_at,description\n"
    + "".join(case[2] for case in CASES.values())
    + fault("dead", 0, "Not responding", "s")
    + fault("t1", -1, MARKUP, "s")
    + f"honest,old_ticket,{at(-600)},,fan\n"
    + fault("b0", -1, cluster="big")
    + fault("b1", -1, cluster="big")
    + fault("o1", 0, "Not responding", "idle"),
    "drawn_jobs.csv": JOBS + "".join(job(n, d[0], cluster="drawn") for n, d in DRAWN.items()),
    "drawn_steps.csv": "job_id,event,started_at,ended_at,step\n"
    + "".join(f"{n},step,{at(d[1] - 1)},{at(d[1])},1\n" for n, d in DRAWN.items()),
    "drawn_faults.csv": "cluster,node,started_at,ended_at,description\n"
    + "".join(fault(n, d[2], cluster="drawn") for n, d in DRAWN.items()),
    "relapse.csv": "cluster,job_id,event,started_at,replicas\n"
    + "".join(
        f"relapse,relapse,replica_lost,{at(t)},3\nrelapse,relapse,replica_joined,{at(t + 9)},4\n"
        for t in (-100, -50)
    ),
    "shared.csv": "cluster,filesystem,switch,started_at,ended_at\n"
    + f"fs,scratch,,{at(0)},{at(30)}\nnet,,spine1,{at(-1)},{at(1)}\n"
    + f"busy,home,,{at(0)},{at(1)}\nbusy,scratch,,{at(300)},{at(600)}\n"
    + f"quiet,scratch,,{at(-30)},{at(-25)}\n",
    "topology.conf": (
        "SwitchName=l1 Nodes=w[1-2]\nSwitchName=l2 Nodes=w[3-4]\nSwitchName=l3 Nodes=w[5-6]\n"
        "SwitchName=spine1 Switches=l[1-2]\nSwitchName=spine2 Switches=l3\n",
        {"cluster": "net"},
    ),
    "inventory.csv": "cluster,node,gpus,domain\ns,tray,4,r1\ns,nvsw,0,r1\nidle,o1,8,\n",
    "log.csv": f"cluster,occurred_at,cause,job_id\nc,{at(200)},NCCL hang,unseen\n",
    "noted.csv": "cluster,occurred_at,recovered_at,cause,job_id\n"
    + f"noted,{at(-89)},,SDC,two_stops\nnoted,{at(-8)},{at(-4)},SDC,came_back\n",
    "kernel.log": xid("both", -3, 79)
    + xid("unseen_hang", -12, 79)
    + xid("too_early", -21, 79)
    + xid("abandoned", -80, 79)
    + xid("cancelled_later", -80, 79)
    + xid("stuck", -1, 79)
    + carrier("link", -2, 30)
    + carrier("flap", -2, -1.9)
    + xid("bug", -1, 13, "pid=1, name=a, Graphics Exception")
    + "".join(xid("storm", -2 + n / 60, 119, "Timeout waiting for RPC") for n in range(100))
    + f"{at(0).isoformat()}+0000 nvsw kernel: nvidia-nvswitch0: SXid (PCI:0000:05:00.0): 22003, Fatal, unknown\n"
    + "".join(carrier("relapse", t, t + 3) for t in (-100, -50, -2))
    + carrier("stepped_on", -6, 30)
    + carrier("slowed", -6, 30)
    + xid("user_bug", -1, 31, "pid=1, name=a, MMU Fault")
    + xid("bug_and_nic", -1, 31, "pid=1, name=a, MMU Fault")
    + xid("old_ticket", -1, 79)
    + xid("serviced", 2, 79)
    + xid("before_service", -1, 79),
    "events.psv": (
        "Cluster|NodeName|TimeStart|TimeEnd|State|Reason|User\n"
        + slurm_event("abandoned", 0, "DRAIN", "NHC: health check did not pass")
        + slurm_event("relapse", 0, "DRAIN", "IB link flapping", "relapse")
        + slurm_event("stuck", 0, "DRAIN", "Kill task failed")
        + slurm_event("silent", 6, "DOWN*", "Not responding")
        + slurm_event("user_bug", 0, "DRAIN", "Kill task failed", "honest")
        + slurm_event("bug_and_nic", 0, "DRAIN", "IB link down", "honest")
        + slurm_event("any_xid", 0, "DRAIN", "NHC: Xid 31 on GPU 3", "honest")
        + slurm_event("two_xids", 0, "DRAIN", "NHC: Xid 43, 79", "honest")
        + slurm_event("serviced", 0, "DRAIN", "firmware update", "honest")
        + slurm_event("before_service", -30, "DRAIN", "firmware update", "honest")
    ),
    "leak.json": alarm("leak", -1, "Leak detector 0 reports a critical level leak."),
    "silent.json": alarm("silent", -1, "Power supply 'PSU_1' has lost its input."),
    "psu.json": alarm("psu", -1, "Power supply 'PSU_2' has lost its input."),
    "one_psu.json": alarm("one_psu", -1, "PSU 2 power lost"),
    "dead.json": alarm("dead", -5, "Power supply 'PSU_1' has lost its input."),
    "telemetry.csv": "cluster,ts,node,gpu,metric,value\n"
    + readings("gauge", "DCGM_FI_DEV_XID_ERRORS", (-3, 0), (-2, 79))
    + readings("stale", "DCGM_FI_DEV_XID_ERRORS", (-100, 0), (-2, 79))
    + readings("both", "DCGM_FI_DEV_XID_ERRORS", (-4, 0), (-2, 79))
    + readings("blip", "DCGM_FI_DEV_ECC_DBE_VOL_TOTAL", (-3, 4), (-2, 0), (-1, 4))
    + readings("ecc", "DCGM_FI_DEV_ECC_DBE_VOL_TOTAL", (-3, 4), (-2, 4), (-1, 5)),
    "first_gpu.csv": sighting(1, 1111),
    "second_gpu.csv": sighting(3, 2222),
}
