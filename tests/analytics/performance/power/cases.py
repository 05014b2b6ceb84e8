"""Invented telemetry and records, a cluster for each case."""

import json
from datetime import datetime, timedelta
from random import Random

START = datetime(2026, 3, 2, 10)
HOUR, DAY = 3600, 86400
REASONS, CLOCK, USE = (
    "DCGM_FI_DEV_CLOCKS_EVENT_REASONS",
    "DCGM_FI_DEV_SM_CLOCK",
    "DCGM_FI_DEV_GPU_UTIL",
)
BRAKE, HOT, CAPPED = 0x88, 0x20, 0x4
SEEDS = range(6)


def series(cluster, node, metric, readings, gpu=0, every_s=60, from_s=0):
    """A reading of None is a missed sample."""
    for number, value in enumerate(readings):
        if value is not None:
            at = START + timedelta(seconds=from_s + number * every_s)
            yield f"{cluster},{at},{node},{gpu},{metric},{value}"


def throttling():
    # One hour, of which 900 s by a counter in nanoseconds, and the same time by a second counter.
    heat = "DCGM_FI_DEV_THERMAL_VIOLATION"
    yield from series("time", "counter", heat, [5e12, 5.9e12], every_s=HOUR)
    yield from series("time", "counter", "sw_thermal_slowdown_s", [7, 907], every_s=HOUR)
    yield from series("time", "lifetime", heat, [5e12])
    yield from series("time", "reset", "thermal_throttle_s", [5000, 5100, 30], every_s=HOUR)
    yield from series("time", "units", "thermal_throttle_s", [0, 9e8], every_s=HOUR)
    yield from series("time", "blip", "thermal_throttle_s", [0, 3], every_s=HOUR)
    yield from series("time", "gap", REASONS, [HOT, HOT, *[None] * 60, HOT, 0])
    for node, use in (("bits", 100), ("idle", 0)):
        yield from series("time", node, REASONS, [0, 0, HOT, HOT, HOT, CAPPED, 0])
        yield from series("time", node, CLOCK, [2000, 2000, 1500, 1500, 1500, 2000, 2000])
        yield from series("time", node, USE, [use] * 7)
    for number, limit in enumerate([700, 700, 700, 700, 400, None]):
        yield from series("caps", f"n{number}", "power_throttle_s", [0, 3000], every_s=HOUR)
        yield from series("caps", f"n{number}", "power_limit_w", [limit])
    yield from series("caps", "small", "power_throttle_s", [0, 3000], every_s=HOUR)
    yield from series("caps", "small", "power_limit_w", [150])


def brakes():
    yield from series("brake", "on", REASONS, [0, BRAKE])
    yield from series("brake", "cleared", REASONS, [BRAKE, 0])
    yield from series("brake", "cleared-later", REASONS, [BRAKE, 0], every_s=3 * DAY)
    yield from series("brake", "one-of-two", REASONS, [BRAKE])
    yield from series("brake", "one-of-two", REASONS, [0, 0], gpu=1)
    yield from series("brake", "repaired", REASONS, [BRAKE])
    yield from series("brake", "repaired-in-vain", REASONS, [BRAKE, BRAKE], every_s=DAY)
    yield from series("brake", "counting", "hw_power_brake_s", [0, 0, 60])
    yield from series("brake", "counting-daily", "hw_power_brake_s", [0, 9000], every_s=DAY)
    yield from series("brake", "counted", "hw_power_brake_s", [0, 60, 120, 120])
    yield from series("brake", "long-ago", "hw_power_brake_s", [9000])
    yield from series("brake", "capped", REASONS, [CAPPED] * 5)
    yield from series("brake", "hot", REASONS, [HOT] * 5)
    yield from series("brake", "warm", REASONS, [0] * 20 + [HOT], every_s=15)
    for tray in range(18):
        yield from series("racks", f"a{tray}", REASONS, [BRAKE])
        yield from series("racks", f"b{tray}", REASONS, [BRAKE if tray < 2 else 0])


def loads():
    for node in ("n1", "n2", "n3"):
        for gpu in (0, 1):
            # Down by 500 W in one sample, and back in two. n3 is in another rack, and does the opposite.
            watts = [700, 700, 200, 200, 450, 700, 700]
            watts = [900 - each for each in watts] if node == "n3" else watts
            yield from series("step", node, "gpu_power_w", watts, gpu, 30, from_s=3 * int(node[1]))
    yield from series("step", "n1", "module_power_w", [0, 3000] * 3, every_s=30)
    yield from series("hourly", "n1", "gpu_power_w", [100, 700, 100], every_s=HOUR)
    # 23:58 to 00:02. The load climbs 100 W a minute, but 300 W over midnight.
    night = 14 * HOUR - 120
    yield from series("night", "n1", "gpu_power_w", [100, 200, 500, 600, 600], from_s=night)
    yield from series(
        "gap", "n2", "gpu_power_w", [700, 700, None, None, 100, 100], from_s=night - 60
    )
    yield from series("leaves", "n1", "gpu_power_w", [300] * 5, from_s=night)
    yield from series("leaves", "n1", "gpu_power_w", [300] * 2, gpu=1, from_s=night)
    yield from series("late", "n1", "gpu_power_w", [700, 700, 100, 100], from_s=night + 50)
    for seed in SEEDS:
        rng = Random(seed)
        every_s = rng.choice([15, 60, 300])
        for gpu in range(8):
            first, watts = rng.randrange(20), rng.uniform(100, 700)
            readings = [watts if rng.random() < 0.7 else None for _ in range(rng.randint(5, 30))]
            from_s = 14 * HOUR + (first - 20) * every_s + rng.randrange(every_s)
            yield from series(f"steady{seed}", "n1", "gpu_power_w", readings, gpu, every_s, from_s)


def tables():
    inventory = [
        *(f"caps,n{n},8,h100-nvl8,," for n in range(6)),
        "caps,small,1,a10,,",
        *(f"racks,{rack}{tray},4,gb200-nvl72,rack-{rack}," for rack in "ab" for tray in range(18)),
        *("step,n1,2,,r1,", "step,n2,2,,r1,", "step,n3,2,,r2,"),
        *("apart,a1,8,h100-nvl8,,Air", "apart,l1,4,gb200-nvl72,,"),
        *("mixed,a1,8,h100-nvl8,,air", "mixed,a2,8,h100-nvl8,,air", "mixed,l1,8,h100-nvl8,,liquid"),
        *("shelf,n1,4,,R1,", "shelf,n2,4,,R1,", "shelf,n3,4,,r2,"),
        *("events,n1,4,,r1,", "events,n2,4,,r1,"),
    ]
    jobs = [
        f"{cluster},{number},2026-03-02 00:00,2026-03-02 10:00,{state},{gpus},{nodes}"
        for number, (cluster, state, gpus, nodes) in enumerate(
            [
                ("apart", "NODE_FAIL", 8, "a1"),
                ("apart", "COMPLETED", 4, "l1"),
                # One fault kills two jobs.
                ("mixed", "NODE_FAIL", 4, "a1"),
                ("mixed", "NODE_FAIL", 4, "a1"),
                ("mixed", "NODE_FAIL", 16, '"a2,l1"'),
            ]
        )
    ]
    return {
        "telemetry.csv": ["cluster,ts,node,gpu,metric,value", *throttling(), *brakes(), *loads()],
        "inventory.csv": ["cluster,node,gpus,platform,rack,cooling", *inventory],
        "jobs.csv": ["cluster,job_id,started_at,ended_at,state,gpus,nodes", *jobs],
        "repairs.csv": [
            "cluster,node,part,repaired_at",
            "brake,repaired,psu,2026-03-02 12:00",
            "brake,repaired-in-vain,psu,2026-03-02 12:00",
        ],
        "faults.csv": [
            "cluster,node,rack,started_at,ended_at,description",
            "mixed,a1,,2026-03-02 09:59,2026-03-02 12:00,fan failure",
            "shelf,n1,,2026-03-05 08:00,2026-03-05 20:00,power shelf tripped",
            "shelf,n2,,2026-03-05 08:01,2026-03-05 20:00,power shelf tripped",
            "shelf,n3,,2026-03-05 08:01,2026-03-05 20:00,PSU failure",
            "events,,r1,2026-03-05 08:01,2026-03-05 20:00,coolant leak",
        ],
    }


def bmc_log():
    entries = [
        ("02T08:00", "Warning", "Power supply 'PSU_2' has a warning condition."),
        ("02T08:02", "Warning", "Power supply 'PSU_2' has a warning condition."),
        ("02T08:04", "OK", "Power supply 'PSU_2' is restored."),
        ("03T08:00", "Warning", "Power supply 'PSU_2' has a warning condition."),
        ("03T09:00", "OK", "The system power is on."),
        ("04T08:00", "Warning", "Coolant flow is below the lower caution threshold."),
        ("05T08:00", "Critical", "Leak detector 'Tray_0' reports a critical level leak."),
    ]
    members = [
        {"Id": str(n), "Created": f"2026-03-{at}:00+00:00", "Severity": severity, "Message": text}
        for n, (at, severity, text) in enumerate(entries)
    ]
    return json.dumps({"@odata.type": "#LogEntryCollection.LogEntryCollection", "Members": members})
